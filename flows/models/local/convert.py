"""Turns a Llama-style checkpoint in safetensors into the GGUF file that llama.cpp runs."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

Kind = gguf.GGMLQuantizationType
STORED = {"BF16": Kind.BF16, "F16": Kind.F16, "F32": Kind.F32}
ROWS_AT_ONCE = 2048  # bounds the memory that quantising takes
SMALL = 1024  # a model narrower than this is quick at 8 bits, and loses too much at 4
FAMILIES: dict[tuple[str, ...], tuple[gguf.MODEL_ARCH, str]] = {
    ("llama", "Digits", "ByteLevel"): (gguf.MODEL_ARCH.LLAMA, "smollm"),
    ("smollm3", "Split", "ByteLevel"): (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
}
CALLS_AS_TEXT = r"""
{%- set rewritten = namespace(messages=[]) -%}
{%- for message in messages -%}
  {%- set text = namespace(content=message.content or "") -%}
  {%- for call in message.tool_calls or [] -%}
    {%- set json = '{"name": "' ~ call.function.name ~ '", "arguments": ' ~ call.function.arguments | tojson ~ '}' -%}
    {%- set text.content = text.content ~ "<tool_call>\n" ~ json ~ "\n</tool_call>" -%}
  {%- endfor -%}
  {%- if message.role == "tool" -%}
    {%- set text.content = "The tool returned: " ~ text.content -%}
  {%- endif -%}
  {%- set rewritten.messages = rewritten.messages + [{"role": message.role, "content": text.content}] -%}
{%- endfor -%}
{%- set messages = rewritten.messages -%}
""".strip()
"""SmolLM3's chat template leaves out the model's earlier tool calls. llama.cpp learns from those how a call is written,
so it would take every call for prose. This goes before the template, and writes calls and results as text."""


def family(config: dict[str, Any], tokenizer: dict[str, Any]) -> tuple[gguf.MODEL_ARCH, str]:
    """llama.cpp has its own code for each architecture and each way to split words. These are its names for both."""
    splitters = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", [])]
    found = FAMILIES.get((config.get("model_type", ""), *splitters))
    if not found or config.get("rope_scaling"):
        raise ValueError("only SmolLM2 and SmolLM3 are converted, so name a GGUF repository or file for this model")
    return found


def convert(folder: Path, target: Path, report: Callable[[float], None]) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    architecture, splitter = family(config, tokenizer)
    tensors = {
        name: tensor
        for shard in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(shard).tensors.items()
    }
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _describe(writer, config)
    _add_vocabulary(writer, tokenizer, splitter)
    vocabulary = gguf.SpecialVocab(folder, load_merges=True)
    if architecture == gguf.MODEL_ARCH.SMOLLM3:
        vocabulary.chat_template = f"{CALLS_AS_TEXT}{vocabulary.chat_template}"
    vocabulary.add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, tensor in tensors.items():
        kind = _kind(name, tensor, config)
        shape = gguf.quant_shape_to_byte_shape(tensor.shape, kind)
        renamed = names.get_name(name, try_suffixes=[".weight"])
        if renamed is None:
            raise ValueError(f"the tensor {name} has no place in a Llama model")
        writer.add_tensor_info(renamed, shape, np.dtype(np.uint8), int(np.prod(shape)), raw_dtype=kind)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (name, tensor) in enumerate(tensors.items(), 1):
            writer.write_tensor_data(_quantised(name, tensor, config))
            report(done / len(tensors))
    finally:
        writer.close()


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _add_vocabulary(writer: gguf.GGUFWriter, tokenizer: dict[str, Any], splitter: str) -> None:
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    added = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    ids = tokenizer["model"]["vocab"] | added
    tokens = sorted(ids, key=ids.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitter)
    writer.add_token_list(tokens)
    kinds = dict.fromkeys(added, gguf.TokenType.USER_DEFINED) | dict.fromkeys(special, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])


def _kind(name: str, tensor: LocalTensor, config: dict[str, Any]) -> Kind:
    if len(tensor.shape) == 1:
        return Kind.F32
    return Kind.Q4_0 if ".layers." in name and config["hidden_size"] >= SMALL else Kind.Q8_0


def _quantised(name: str, tensor: LocalTensor, config: dict[str, Any]) -> NDArray[Any]:
    rows = tensor.mmap_bytes().reshape(int(np.prod(tensor.shape[:-1])), -1)
    heads = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}.get(name.split(".")[-2])
    if heads:
        # Transformers keeps the two halves of each rotary pair apart; llama.cpp wants them side by side.
        rows = rows[np.arange(len(rows)).reshape(config[heads], 2, -1).transpose(0, 2, 1).ravel()]
    kind = _kind(name, tensor, config)
    blocks = (np.asarray(rows[start : start + ROWS_AT_ONCE]) for start in range(0, len(rows), ROWS_AT_ONCE))
    return np.concatenate([gguf.quantize(gguf.dequantize(block, STORED[tensor.dtype]), kind) for block in blocks])
