//! `chartsight serve` and `chartsight mcp`.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::Args;
use server::{Options, Server, Url};

use crate::{Outcome, terminal};

/// The browser keeps a user's work by the port, so it is the same each time.
const PORT: u16 = 7878;

#[derive(Args)]
pub struct Roots {
    /// A folder whose files an agent may read; may be given several times
    #[arg(long = "root", default_value = ".", value_name = "FOLDER")]
    roots: Vec<PathBuf>,
    /// A folder that `train ask` or `train t5` wrote, as a path
    #[arg(long, value_name = "./FOLDER")]
    model: Option<String>,
}

pub fn mcp(Roots { roots, model }: Roots) -> Outcome {
    server::Tools::new(&roots, chartsight::load_model(model.as_deref())?)?.serve_stdio()?;
    Ok(std::process::ExitCode::SUCCESS)
}

#[derive(Args)]
pub struct Arguments {
    /// The port, or 0 for any that is free
    #[arg(long, default_value_t = PORT)]
    port: u16,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
    /// The folder whose folders are the studies
    #[arg(long, default_value = "studies", value_name = "FOLDER")]
    studies: PathBuf,
    /// The folder that corrected charts are saved in, as cases to train on
    #[arg(long, default_value = "cases", value_name = "FOLDER")]
    cases: PathBuf,
    #[command(flatten)]
    roots: Roots,
    /// The address to listen on; 0.0.0.0 lets others on the network take part in studies
    #[arg(long, default_value = "127.0.0.1", value_name = "ADDRESS")]
    host: IpAddr,
    /// Where participants reach this server through a proxy or by a name, such as https://lab.example.org
    #[arg(long, value_name = "URL", value_parser = origin)]
    public_url: Option<Url>,
    /// The environment variable that holds the owner's token [default: a random token, when one is needed]
    #[arg(long, value_name = "VARIABLE")]
    token_env: Option<String>,
}

fn origin(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| ["http", "https"].contains(&url.scheme()) && url.path() == "/");
    url.ok_or("give it as https://NAME, with no path")
}

pub fn run(
    Arguments { port, no_open, studies, cases, roots: Roots { roots, model }, host, public_url, token_env }: Arguments,
    json: bool,
) -> Outcome {
    let token = |name: String| {
        let token = std::env::var(&name)
            .ok()
            .filter(|token| token.len() >= 16 && token.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        token.ok_or(format!("{name} must hold at least 16 letters and digits, and nothing else"))
    };
    let model = chartsight::load_model(model.as_deref())?;
    let tools = server::Tools::new(&roots, model.clone())?;
    let options =
        Options { host, port, public_url, token: token_env.map(token).transpose()?, studies, cases, model, tools };
    let server = Server::bind(options)
        .map_err(|error| format!("port {port} of {host} cannot be used: {}; --port gives another", error.kind()))?;
    let url = server.url();
    terminal::print(&if json {
        serde_json::json!({"url": url}).to_string()
    } else {
        format!("Chartsight is at {url}\nPress Ctrl-C to stop it.")
    })?;
    if !no_open {
        std::thread::spawn(move || {
            webbrowser::open(&url)
                .inspect_err(|_| terminal::say("note", "No browser was found; open that address in one."))
        });
    }
    server.run()?;
    Ok(std::process::ExitCode::SUCCESS)
}
