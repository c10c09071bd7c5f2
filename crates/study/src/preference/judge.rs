//! A language model as the judge of a user's own drawings, outside any study.

use llm::{Chat, Ending, Reply, Request};
use network::Network;

use super::{Design, Input, KIND};
use crate::graphs::Graph;
use crate::picture::{Marks, node_link};
use crate::prompt::Prompt;
use crate::{Error, Result, choices};

/// Has a model choose among drawings by the zero-shot prompt on pictures, once with each drawing in each place, so that a
/// liking for one place cancels out. Returns the number of times that each was chosen.
pub fn judge(drawings: &[&Network], chat: &dyn Chat) -> Result<Vec<usize>> {
    let file = crate::design::Design::parse(KIND.template)?;
    let (design, count) = (file.own::<Design>()?, drawings.len());
    if count > 16 {
        return Err(Error::Run("a model can judge at most 16 drawings".into()));
    }
    let picture = |network: &&Network| {
        node_link(
            &Vec::from_iter(network.positions().into_iter().map(Option::unwrap_or_default)),
            &Graph::of(network).edges,
            &Marks::default(),
            design.factors.pixels as f64,
        )
        .into()
    };
    let (input, mut votes) = (
        Input {
            graph: Prompt::default(),
            template: (&design.prompts.images, "picture"),
            drawings: drawings.iter().map(picture).collect(),
        },
        vec![0; count],
    );
    for turn in 0..count {
        let order = Vec::from_iter((0..count).map(|place| ((place + turn) % count) as u32));
        let prompts = [
            (llm::Role::System, design.prompts.system.as_str().into()),
            (llm::Role::User, design.ask(&input, &order)?),
        ];
        let messages = prompts
            .iter()
            .map(|(role, prompt)| prompt.message(*role, &|picture| picture.png()))
            .collect::<Result<_>>()?;
        let reply = chat.chat(&Request { messages, max_tokens: file.common.max_tokens, ..Request::default() })?;
        choices::parse(Reply::conclusion(&reply.text), count)
            .filter(|_| reply.ending == Ending::Complete)
            .into_iter()
            .for_each(|(place, _)| votes[order[place] as usize] += 1);
    }
    Ok(votes)
}
