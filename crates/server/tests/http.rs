//! The server, over real connections on this machine.

use std::io::{Read, Write};
use std::net::TcpStream;

use chartsight_server::{Options, Server};
use serde_json::{Value, json};

const TOKEN: &str = "0123456789abcdef";

struct Running {
    address: String,
    folder: tempfile::TempDir,
    agent: ureq::Agent,
}

impl Running {
    fn new(options: Options) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let server = Server::bind(Options {
            studies: folder.path().join("studies"),
            cases: folder.path().join("cases"),
            ..options
        })
        .unwrap();
        let address = server.url().split('/').nth(2).unwrap().to_owned();
        std::thread::spawn(move || server.run());
        Self { address, folder, agent: ureq::builder().redirects(0).build() }
    }

    /// `line` is a method and a path.
    fn send(&self, line: &str, headers: &[(&str, &str)], body: &str) -> ureq::Response {
        let (method, path) = line.split_once(' ').unwrap();
        let request = self
            .agent
            .request(method, &format!("http://{}{path}", self.address))
            .set("content-type", "application/json");
        ureq::OrAnyStatus::or_any_status(
            headers.iter().fold(request, |request, (name, value)| request.set(name, value)).send_string(body),
        )
        .unwrap()
    }

    fn status(&self, line: &str, headers: &[(&str, &str)]) -> u16 {
        self.send(line, headers, "").status()
    }

    fn post(&self, path: &str, body: Value) -> (u16, Value) {
        let response = self.send(&format!("POST {path}"), &[], &body.to_string());
        (response.status(), serde_json::from_reader(response.into_reader()).unwrap())
    }

    fn upload(&self, name: &str, text: &str) -> Value {
        serde_json::from_reader::<_, Value>(self.send(&format!("POST /api/files?name={name}"), &[], text).into_reader())
            .unwrap()["file"]
            .take()
    }

    /// A request whose response is left unread.
    fn begin(&self, path: &str, length: usize, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "POST {path} HTTP/1.1\r\nhost: {}\r\ncontent-type: application/json\r\ncontent-length: {length}\r\n\r\n{body}", self.address).unwrap();
        stream
    }
}

fn operations() -> Vec<(String, Value)> {
    let description: Value = serde_json::from_str(include_str!("../../../web/openapi.json")).unwrap();
    let each = description["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
        item.as_object().unwrap().iter().map(move |(method, operation)| (path, method, operation))
    });
    each.map(|(path, method, operation)| {
        (format!("{} {}", method.to_uppercase(), path.replace("{study}", "pilot")), operation.clone())
    })
    .collect()
}

#[test]
fn every_example_in_the_description_works() {
    let server = Running::new(Options::default());
    let table = server.upload("penguins.csv", include_str!("../../../examples/penguins.csv")).to_string();
    let (network, mut bearer) = (server.upload("pair.txt", "a b\nb c\n").to_string(), String::new());
    for (line, operation) in operations().into_iter().filter(|(line, _)| !line.contains('{')) {
        let example = operation["requestBody"]["content"]["application/json"]["example"]
            .to_string()
            .replace("\"TABLE\"", &table)
            .replace("\"NETWORK\"", &network);
        let response = server.send(&line, &[("authorization", bearer.trim_end())], &example);
        let (status, text) = (response.status(), response.into_string().unwrap());
        assert_eq!(status, 200, "{line}: {text}");
        let json: Value = serde_json::from_str(&text).unwrap_or_default();
        let required = operation["responses"]["200"]["content"]["application/json"]["schema"]["required"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        assert!(required.iter().all(|key| json.get(key.as_str().unwrap()).is_some()), "{line}: {text}");
        bearer = json["token"].as_str().map_or(bearer, |token| format!("Bearer {token}"));
    }
}

#[test]
fn other_names_and_origins_are_refused() {
    let server = Running::new(Options::default());
    let (own, port) = (format!("http://{}", server.address), server.address.split(':').nth(1).unwrap());
    let (local, rebound) = (format!("localhost:{port}"), format!("localhost.example.org:{port}"));
    let cases = [
        (("host", &*local), 200),
        (("origin", &*own), 200),
        (("host", &*rebound), 403),
        (("origin", "http://example.org"), 403),
        (("origin", "null"), 403),
        (("origin", "http://127.0.0.1:1"), 403),
        (("x-forwarded-for", "192.0.2.1"), 401),
    ];
    cases
        .into_iter()
        .for_each(|(header, status)| assert_eq!(server.status("GET /api/studies", &[header]), status, "{header:?}"));
    for path in ["GET /", "GET /nothing", "GET /s/none"] {
        assert!(
            server
                .send(path, &[], "")
                .header("content-security-policy")
                .unwrap()
                .starts_with("default-src 'none'; script-src 'self';")
        );
    }
}

#[test]
fn an_open_server_shows_strangers_only_the_participants_pages() {
    let server = Running::new(Options {
        public_url: "https://lab.example.org".parse().ok(),
        token: Some(TOKEN.into()),
        ..Options::default()
    });
    let bearer = format!("Bearer {TOKEN}");
    assert_eq!(
        server
            .send("POST /api/studies", &[("authorization", &bearer)], r#"{"name": "pilot", "kind": "custom"}"#)
            .status(),
        200
    );
    let participant = format!("Bearer {}", server.post("/s/pilot/join", json!({})).1["token"].as_str().unwrap());
    let owners = operations().into_iter().map(|(line, _)| line).filter(|line| line.contains(" /api/"));
    for line in
        owners.chain(["GET /", "GET /app/main.js", "GET /examples/penguins.csv", "GET /?token=wrong"].map(Into::into))
    {
        assert_eq!(
            [server.status(&line, &[]), server.status(&line, &[("authorization", &participant)])],
            [401; 2],
            "{line}"
        );
    }
    for line in ["GET /s/pilot", "GET /s/pilot/welcome", "GET /participant/main.js", "GET /base/inter-400.ttf"] {
        assert_eq!(
            server.status(line, &[("host", "lab.example.org"), ("origin", "https://lab.example.org")]),
            200,
            "{line}"
        );
    }
    assert_eq!(server.status("GET /s/pilot/page", &[("authorization", &bearer)]), 401);
    let entry = server.send(&format!("GET /?token={TOKEN}"), &[], "");
    let (cookie, flags) = entry.header("set-cookie").unwrap().split_once(';').unwrap();
    assert!(entry.status() == 303 && flags.contains("HttpOnly") && flags.contains("SameSite=Strict"));
    assert_eq!(server.status("GET /", &[("cookie", cookie)]), 200);
}

#[test]
fn no_request_names_a_file_or_an_address() {
    let server = Running::new(Options::default());
    let secret = server.folder.path().join("secret.csv");
    std::fs::write(&secret, "a,b\nx,1\n").unwrap();
    assert_eq!(server.post("/api/table", json!({"file": secret})).0, 410);
    for url in [json!(secret), json!(format!("http://{}/examples/penguins.csv", server.address))] {
        let spec = json!({"data": {"url": url}, "mark": "bar", "encoding": {"x": {"field": "a"}}});
        let (status, body) = server.post("/api/charts", json!({"file": server.upload("x.vl.json", &spec.to_string())}));
        assert!(status == 422 && body["error"].as_str().unwrap().contains("inline"), "{body}");
    }
    assert_eq!(server.post("/api/studies", json!({"name": "../out", "kind": "custom"})).0, 422);
    assert_eq!(server.post("/api/studies", json!({"name": "pilot", "kind": "custom"})).0, 200);
    for path in [
        "/api/studies/..%2Fstudies%2Fpilot",
        "/s/pilot/pictures/..%2Fdesign.toml",
        "/base/..%2Findex.html",
        "/examples/..%2FCargo.toml",
    ] {
        assert_eq!(server.status(&format!("GET {path}"), &[]), 404, "{path}");
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let server = Running::new(Options::default());
    let mut head = [0; 12];
    server.begin("/api/files", (1 << 30) + 1, "").read_exact(&mut head).unwrap();
    assert_eq!(&head, b"HTTP/1.1 413");
    assert_eq!(server.post("/api/table", json!({"file": "x".repeat(1 << 20)})).0, 413);
    assert!((0..5000).any(|_| server.status("GET /s/none/page", &[("authorization", "Bearer one")]) == 429));
    assert_eq!(server.status("GET /s/none/page", &[("authorization", "Bearer other")]), 404);
}

#[test]
fn layouts_hold_up_nothing_else_and_stop_when_their_clients_leave() {
    let server = Running::new(Options::default());
    let grid: String = (0..90_000).map(|node| format!("{node} {}\n{node} {}\n", node + 1, node + 300)).collect();
    let (large, small) = (server.upload("grid.txt", &grid), server.upload("pair.txt", "a b\n"));
    // Together these would take many minutes, and they have all the turns.
    let bodies = [0, 1, 2, 3].map(|seed| json!({"file": large, "layouts": vec!["fdp"; 15], "seed": seed}).to_string());
    let clients = bodies.map(|body| server.begin("/api/network", body.len(), &body));
    let table = server.upload("rain.csv", "city,rain\nOslo,760\nRome,800\n");
    assert_eq!(server.post("/api/table", json!({"file": table})).1["rows"], 2);
    assert_eq!(
        server.post("/api/charts", json!({"file": table, "turns": ["rain by city"]})).1["charts"][0]["rows"][0]["x"],
        "Rome"
    );
    drop(clients);
    assert_eq!(server.post("/api/network", json!({"file": small})).1["live"]["ids"], json!(["a", "b"]));
}

#[test]
fn nobody_joins_a_store_that_was_deleted() {
    let server = Running::new(Options::default());
    assert_eq!(server.post("/api/studies", json!({"name": "pilot", "kind": "custom"})).0, 200);
    (0..2).for_each(|_| assert_eq!(server.post("/s/pilot/join", json!({})).0, 200));
    std::fs::remove_file(server.folder.path().join("studies/pilot/answers.sqlite")).unwrap();
    assert_eq!(server.post("/s/pilot/join", json!({})).0, 200);
    let roster: Value = serde_json::from_reader(server.send("GET /api/studies/pilot", &[], "").into_reader()).unwrap();
    assert_eq!(roster["joined"], 1);
}
