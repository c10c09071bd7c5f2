"""Uses each tool through the official MCP client, on standard input and output and over HTTP."""

import asyncio
import base64
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import jsonschema
from mcp import Client, StdioServerParameters
from mcp.types import ImageContent, TextContent

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
BARS = {
    "mark": "bar",
    "encoding": {"x": {"field": "a", "type": "nominal"}, "y": {"field": "b", "type": "quantitative"}},
}


@asynccontextmanager
async def connected(program: str, folder: Path, way: str, mode: str = "auto") -> AsyncIterator[tuple[Client, str]]:
    """A client of a server that works in a folder, and that server's address if it has one."""
    if way == "stdio":
        async with Client(StdioServerParameters(command=program, args=["mcp"], cwd=folder), mode=mode) as client:
            yield client, ""
        return
    with subprocess.Popen(
        [program, "serve", "--no-open", "--port", "0", "--json"], cwd=folder, stdout=subprocess.PIPE
    ) as server:
        try:
            assert server.stdout
            url = json.loads(server.stdout.readline())["url"]
            async with Client(f"{url}mcp", mode=mode) as client:
                yield client, url
        finally:
            server.terminate()


def prepare(outside: Path) -> Path:
    folder = Path(shutil.copytree(EXAMPLES, outside / "root"))
    for secret in [outside / "secret.csv", outside / "root-other/secret.csv", folder / ".hidden.csv"]:
        secret.parent.mkdir(exist_ok=True)
        secret.write_text("a,b\nswordfish,1\n")
    (folder / "parts").mkdir()
    (folder / "parts/own.csv").write_text("a,b\nx,1\n")
    (folder / "parts/link.csv").symlink_to(outside / "secret.csv")
    (folder / "up").symlink_to(outside)
    (folder / "inside.csv").symlink_to(folder / "penguins.csv")
    for name, url in [("own", "parts/own.csv"), ("link", "parts/link.csv"), ("hidden", ".hidden.csv")]:
        (folder / f"{name}.vl.json").write_text(json.dumps({**BARS, "data": {"url": url}}))
    return folder


async def check(client: Client, folder: Path) -> None:
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    unused = set(tools)

    async def call(tool: str, pictures: int = 0, **arguments: object) -> dict[str, Any]:
        jsonschema.validate(arguments, tools[tool].input_schema)
        result = await client.call_tool(tool, arguments)
        text, *rest = result.content
        assert isinstance(text, TextContent) and not result.is_error, text
        assert [isinstance(own, ImageContent) and base64.b64decode(own.data)[1:4] for own in rest] == [
            b"PNG"
        ] * pictures
        values: dict[str, Any] = json.loads(text.text)
        assert values == result.structured_content
        unused.discard(tool)
        return values

    async def refusal(tool: str, **arguments: object) -> str:
        result = await client.call_tool(tool, arguments)
        [text] = result.content
        assert isinstance(text, TextContent) and result.is_error and "swordfish" not in text.text, (arguments, text)
        return text.text

    table = await call("describe_table", path="inside.csv")
    assert (table["rows"], table["columns"][0]["values"][0]) == (344, ["Adelie", 152])
    asked = {"path": "penguins.csv", "question": "which species is heaviest?"}
    first = await call("chart", 1, **asked)
    assert first["chart"]["rows"][0]["x"] == "Gentoo" and round(first["chart"]["rows"][0]["y"]) == 5076
    other = await call("chart", 1, **asked, **first["alternatives"][0])
    assert other["chart"]["steps"] == first["alternatives"][0]["steps"]
    many = await call("chart", path="penguins.csv", question="beak length vs depth", picture=False)
    assert (len(many["chart"]["rows"]), many["chart"]["rows_cut"]) == (200, "only the first 200 of 342 are listed")
    assert [row["y"] for row in (await call("chart", 1, path="own.vl.json"))["chart"]["rows"]] == [1]
    assert (await call("read_chart", 0, **asked, want="Gentoo is the heaviest"))["want"]["verdict"] == "true"
    assert (await call("check_sentence", text="city,rain\nOslo,760\nRome,800", sentence="Oslo has the most rain."))[
        "verdict"
    ] == "false"
    assert (await call("network_facts", text="a b\nb c\nc a\nc d"))["bridges"] == [["c", "d"]]
    for layout in tools["draw_network"].input_schema["properties"]["layout"]["enum"]:
        assert len((await call("draw_network", 1, path="florentine-families.csv", layout=layout))["bridges"]) == 5
    assert not unused

    secret = str(folder.parent / "secret.csv")
    outside = [
        "../secret.csv",
        secret,
        "../root-other/secret.csv",
        "up/secret.csv",
        "parts/link.csv",
        ".hidden.csv",
        "../none.csv",
    ]
    for path in [
        *outside,
        "parts",
        "parts/*.csv",
        "*/secret.csv",
        "../*.csv",
        "p*/../../*.csv",
        "mysql://localhost/db",
    ]:
        for tool in ["describe_table", "network_facts"]:
            assert "that may be read" in await refusal(tool, path=path), path
    for path in ["link.vl.json", "hidden.vl.json"]:
        assert "that may be read" in await refusal("chart", path=path)
    assert "inline" in await refusal("chart", text=json.dumps({**BARS, "data": {"url": secret}}))
    assert 'no argument "query"' in await refusal("chart", path="penguins.csv", query="mass")
    assert "nothing to do" in await refusal("chart", path="penguins.csv", question="tell me a joke")


async def main() -> None:
    with tempfile.TemporaryDirectory() as outside:
        folder = prepare(Path(outside))
        for way, mode in [(way, mode) for way in ["stdio", "http"] for mode in ["auto", "legacy"]]:
            async with connected(str(Path(sys.argv[1]).resolve()), folder, way, mode) as (client, _):
                await check(client, folder)
                print(f"The tools work over {way}, in protocol {client.protocol_version}.")


if __name__ == "__main__":
    asyncio.run(main())
