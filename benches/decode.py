"""Prints the tokens a second of eager `transformers` on the model that the example `generate` runs by default."""

import time

import torch
from transformers import AutoModelForCausalLM

DEVICE = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
model = AutoModelForCausalLM.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct", dtype=torch.bfloat16).to(DEVICE)


def seconds(tokens: int) -> float:
    prompt = torch.arange(100, 136, device=DEVICE)[None]
    started = time.perf_counter()
    model.generate(prompt, min_new_tokens=tokens, max_new_tokens=tokens).tolist()
    return time.perf_counter() - started


seconds(2)
# The difference leaves the prompt out.
print(f"{64 / (seconds(66) - seconds(2)):.1f} tokens a second on {DEVICE}")
