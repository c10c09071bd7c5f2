"""The peer in the benchmark: DuckDB is given the SQL, and vl-convert draws its rows. `peer.py SQL MARK OUTPUT`."""

import json
import sys
from pathlib import Path

import duckdb
import vl_convert


def main(sql: str, mark: str, output: Path) -> None:
    rows = [{"x": str(x), "y": float(y)} for x, y in duckdb.execute(sql).fetchall()]
    x = {"field": "x", "type": "temporal" if mark == "line" else "nominal"}
    encoding = {"x": x, "y": {"field": "y", "type": "quantitative"}}
    spec = {"data": {"values": rows}, "mark": mark, "encoding": encoding, "width": 640, "height": 360}
    if output.suffix == ".png":
        output.write_bytes(vl_convert.vegalite_to_png(spec, scale=2))
    else:
        output.write_text(vl_convert.vegalite_to_svg(spec))
    print(json.dumps(rows))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
