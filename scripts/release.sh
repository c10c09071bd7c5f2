#!/usr/bin/env bash
# Builds dist/chartsight-VERSION-TARGET.tar.gz for this machine with its checksum, and tries the program from it outside the checkout.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
program="${CARGO_TARGET_DIR:-target}/release/chartsight"
name="$("$program" --version | tr ' ' -)-$(rustc --print host-tuple)"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir -p dist "$work/$name/completions" "$work/trial"
cp -r "$program" README.md CHANGELOG.md LICENSE crates/scene/fonts/OFL.txt docs examples "$work/$name"
strip "$work/$name/chartsight"
for shell in bash zsh fish; do
    "$program" completions "$shell" >"$work/$name/completions/chartsight.$shell"
done
# Most licences ask that their notice go with the program.
cargo tree --locked --package chartsight-cli --edges normal --prefix none --format '{p} {l}' | sort -u | while read -r crate version licence; do
    for file in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${version#v}"/{LICEN[CS]E,COPYING,NOTICE}*; do
        [ ! -f "$file" ] || [[ $licence == *"(*)" ]] || printf '==== %s %s: %s\n%s\n\n' "$crate" "$version" "${file##*/}" "$(cat "$file")"
    done
done >"$work/$name/THIRD-PARTY.txt"
tar -czf "dist/$name.tar.gz" -C "$work" "$name"
(cd dist && shasum -a 256 "$name.tar.gz" >"$name.tar.gz.sha256")

tar -xzf "dist/$name.tar.gz" -C "$work/trial" --strip-components 1
(cd "$work/trial" && ./chartsight chart examples/penguins.csv "which species is heaviest?" -o chart.png && test -s chart.png)
echo "dist/$name.tar.gz"
