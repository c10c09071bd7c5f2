//! The Model Context Protocol, on standard input and output or over HTTP.

mod calls;
mod roots;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use chartsight::Model;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use roots::Roots;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::work;

/// The most bytes of a request over HTTP, which may hold a table.
const MOST_BYTES: usize = 16 << 20;

/// What an agent is told: the instructions, the arguments by name, and each tool with the names of its own.
static TOLD: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_str(include_str!("tools.json")).expect("the file is JSON"));

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let tool = |own: &Value| {
        let names = own["arguments"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let schema = json!({"type": "object", "properties": Value::from_iter(names.map(|name| (name, TOLD["arguments"][name].clone()))), "required": own["required"], "additionalProperties": false});
        let hints = json!({"readOnlyHint": true, "idempotentHint": true, "openWorldHint": false});
        serde_json::from_value(
            json!({"name": own["name"], "title": own["title"], "description": own["description"], "inputSchema": schema, "annotations": hints}),
        )
    };
    TOLD["tools"].as_array().into_iter().flatten().map(tool).collect::<Result<_, _>>().expect("each is a tool")
});

/// The tools for agents. They write nothing, and read only under some folders.
#[derive(Clone, Default)]
pub struct Tools {
    roots: Roots,
    model: Option<Arc<Model>>,
}

impl Tools {
    /// A relative path is taken from the first folder.
    pub fn new(folders: &[PathBuf], model: Arc<Model>) -> Result<Self, String> {
        Ok(Self { roots: Roots::new(folders)?, model: Some(model) })
    }

    /// Answers until standard input ends.
    pub fn serve_stdio(self) -> Result<(), Box<dyn std::error::Error>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let outcome = runtime.block_on(async {
            match self.serve(rmcp::transport::stdio()).await {
                // A client may leave before it has said anything.
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                service => Ok(service?.waiting().await.map(drop)?),
            }
        });
        runtime.shutdown_background();
        outcome
    }

    /// Each request stands alone. The server's guard has checked its host and its origin.
    pub(crate) fn service(self) -> StreamableHttpService<Self, NeverSessionManager> {
        let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
        let config = config.disable_allowed_hosts().disable_allowed_origins().with_max_request_body_bytes(MOST_BYTES);
        StreamableHttpService::new(move || Ok(self.clone()), Arc::default(), config)
    }
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("chartsight", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!("{} {}", TOLD["instructions"].as_str().unwrap_or_default(), self.roots))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = TOOLS
            .iter()
            .find(|tool| tool.name == request.name)
            .ok_or_else(|| ErrorData::invalid_params(format!("there is no tool \"{}\"", request.name), None))?;
        let (tools, arguments) = (self.clone(), request.arguments.unwrap_or_default());
        let call = move |stop: &_| match arguments
            .keys()
            .find(|name| tool.input_schema["properties"].get(name).is_none())
        {
            Some(name) => Err(Failure::unfit(format!("{} has no argument \"{name}\"", tool.name))),
            None => tools.call(&tool.name, &serde_json::from_value(arguments.into()).map_err(Failure::unfit)?, stop),
        };
        let outcome = tokio::select! {
            outcome = work::long(&work::OTHERS, call) => outcome,
            () = context.ct.cancelled() => Err(Failure::unfit(chartsight::Error::Stopped)),
        };
        // A failure is a result, so that the model sees it and can try again.
        let result = match outcome {
            Err(Failure(_, cause)) => CallToolResult::error(vec![ContentBlock::text(calls::reworded(&cause))]),
            Ok((values, picture)) => {
                let mut result = CallToolResult::structured(values);
                result.content.extend(picture.map(|png| ContentBlock::image(BASE64_STANDARD.encode(png), "image/png")));
                result
            }
        };
        Ok(result.into())
    }
}
