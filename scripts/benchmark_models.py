"""Times FLAN-T5 and DINOv2 beside PyTorch with transformers, on the same weights and threads.

Build first with `cargo build --release --bins --examples`, and give a folder that `chartsight train t5` wrote. The peer
reads an input like ours once, and writes as many tokens as our first chart's answers have, with three beams. That is
less work than the paper's six calls. It needs `pip install torch transformers`.
"""

import csv
import json
import os
import statistics
import sys
import time
from collections.abc import Callable

from benchmark import RELEASE, ROOT, printed, timed

TABLE = ROOT / "examples/penguins.csv"
QUESTIONS = [
    "which species is heaviest?",
    "flipper length by island and sex",
    "how does beak depth relate to beak length",
    "number of females on each island, largest first",
    "distribution of body mass for Gentoo",
]


def peer_answerer(folder: str) -> Callable[[str, str], object]:
    from transformers import AutoTokenizer, T5ForConditionalGeneration

    tokenizer, model = AutoTokenizer.from_pretrained(folder), T5ForConditionalGeneration.from_pretrained(folder).eval()
    names, first, second, *_ = csv.reader(TABLE.read_text().splitlines())
    table = "; ".join(f"{name.lower()}: text {a} {b}" for name, a, b in zip(names, first, second, strict=True))

    def answer(question: str, steps: str) -> object:
        prompt, length = (
            tokenizer(f"question: {question} table penguins: {table}", return_tensors="pt"),
            len(tokenizer(steps).input_ids),
        )
        return model.generate(
            **prompt, num_beams=3, num_return_sequences=3, min_new_tokens=length, max_new_tokens=length
        )

    return answer


def milliseconds(work: Callable[[], object], runs: int) -> float:
    work()
    start = time.perf_counter()
    for _ in range(runs):
        work()
    return (time.perf_counter() - start) * 1e3 / runs


def peer_speeds() -> tuple[float, float]:
    import torch
    from transformers import AutoModel, T5ForConditionalGeneration

    encoder, pictures = AutoModel.from_pretrained("facebook/dinov2-small").eval(), torch.randn(16, 3, 224, 224)

    def embed(size: int) -> float:
        return milliseconds(lambda: [encoder(own) for own in pictures.split(size)], 1) / len(pictures)

    with torch.inference_mode():
        picture = min(embed(1), embed(8))
    model = T5ForConditionalGeneration.from_pretrained("google/flan-t5-small").eval()
    optimiser, tokens = (
        torch.optim.AdamW(model.parameters(), 1e-4, fused=True),
        (100 + 37 * torch.arange(112)).repeat(12, 1),
    )

    def step() -> None:
        model(input_ids=tokens, labels=tokens[:, :32].contiguous()).loss.backward()
        optimiser.step()
        optimiser.zero_grad()

    return picture, milliseconds(step, 4)


def main(folder: str) -> None:
    def ours(question: str) -> list[str]:
        return [str(RELEASE / "chartsight"), "chart", str(TABLE), question, "--model", folder, "--json"]

    def steps(question: str) -> str:
        text = " ".join(
            f"{name} {answer}" for name, answer in json.loads(printed(ours(question)))["charts"][0]["steps"].items()
        )
        return " ".join(text.lower().translate(str.maketrans("()='", "    ")).split())

    answers = {question: steps(question) for question in QUESTIONS}
    cold = [
        (timed(ours(one))[0], timed([sys.executable, __file__, folder, one, answers[one]])[0]) for one in QUESTIONS[:3]
    ]
    os.environ["MODEL"], answer = folder, peer_answerer(folder)
    warm = [float(own) for own in printed([str(RELEASE / "examples/questions"), str(TABLE), *QUESTIONS]).split()]
    peer_warm = milliseconds(lambda: [answer(*pair) for pair in answers.items()], 1) / len(answers)
    picture, step = map(float, printed([str(RELEASE / "examples/speed")]).split())
    peer_picture, peer_step = peer_speeds()
    print("| | Chartsight | PyTorch | times as fast |\n" + "| --- " * 4 + "|")
    for name, own, peer in [
        ("a question to three charts, warm", statistics.mean(warm), peer_warm),
        (
            "the same as a whole process",
            statistics.median(own for own, _ in cold),
            statistics.median(own for _, own in cold),
        ),
        ("DINOv2, for a picture", picture, peer_picture),
        ("a step of training on 12 questions", step, peer_step),
    ]:
        print(f"| {name} | {own:,.0f} ms | {peer:,.0f} ms | {peer / own:.1f} |")


if __name__ == "__main__":
    peer_answerer(sys.argv[1])(*sys.argv[2:]) if sys.argv[2:] else main(os.path.abspath(sys.argv[1]))
