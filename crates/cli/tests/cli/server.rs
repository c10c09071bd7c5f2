//! A server on this machine that answers as each test tells it to, to inject faults.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Request {
    /// The first line and the headers, in lower case.
    pub head: String,
    pub body: Value,
    pub time: Instant,
}

/// The status, any more header lines, and the body.
pub type Response = (u16, &'static str, Value);

pub struct Server {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

fn receive(stream: &mut BufReader<TcpStream>) -> Option<Request> {
    let head: Vec<String> = stream
        .lines()
        .map_while(|line| line.ok().filter(|line| !line.is_empty()))
        .map(|line| line.to_lowercase())
        .collect();
    let mut body = vec![0; head.iter().find_map(|line| line.strip_prefix("content-length: "))?.parse().ok()?];
    stream.read_exact(&mut body).ok()?;
    Some(Request { head: head.join("\n"), body: serde_json::from_slice(&body).ok()?, time: Instant::now() })
}

impl Server {
    /// `answer` is given each request, and how many came before it.
    pub fn new(answer: impl Fn(&Request, usize) -> Response + Send + Sync + 'static) -> Self {
        let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (mut stream, answer, requests) = (BufReader::new(stream), answer.clone(), requests.clone());
                std::thread::spawn(move || {
                    while let Some(request) = receive(&mut stream) {
                        let number = Some(requests.lock().unwrap()).map_or(0, |mut all| {
                            all.push(request.clone());
                            all.len() - 1
                        });
                        let (status, headers, body) = answer(&request, number);
                        let response = format!(
                            "HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n{body}",
                            body.to_string().len()
                        );
                        _ = stream.get_mut().write_all(response.as_bytes());
                    }
                });
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// Some arguments, and those that name a model here.
    pub fn with<'a>(&'a self, model: &'a str, arguments: &[&'a str]) -> Vec<&'a str> {
        [arguments, &["--model", model, "--base-url", &self.address]].concat()
    }
}

/// A reply as OpenAI gives it.
pub fn says(text: &str) -> Response {
    (200, "", json!({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]}))
}

pub fn fails(status: u16, headers: &'static str, message: &str) -> Response {
    (status, headers, json!({"error": {"message": message}}))
}
