"""Fetches a Llama-style model with SmolLM's tokenizer and writes it for llama.cpp.

Usage: python to_gguf.py REPOSITORY FILE. llama.cpp's own converter would need all of PyTorch.
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

repository, output = sys.argv[1:]


def settings(name: str) -> Any:
    return json.loads(Path(hf_hub_download(repository, name)).read_text())


def add_shape(writer: gguf.GGUFWriter, config: Any) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, config: Any) -> None:
    tokenizer = settings("tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType

    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(settings("tokenizer_config.json")["chat_template"])


def add_weights(writer: gguf.GGUFWriter, config: Any) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

    for name, stored in load_file(hf_hub_download(repository, "model.safetensors")).items():
        tensor = stored.astype("float32")  # Without AVX, as conda builds it, halves are slower.
        # The hub keeps the halves of each rotary pair apart, and llama.cpp wants them adjacent.
        if count := heads.get(name.split(".")[-2]):
            halves = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensor = halves.swapaxes(1, 2).reshape(tensor.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight",)), tensor)


def main() -> None:
    writer, config = gguf.GGUFWriter(output, "llama"), settings("config.json")
    add_shape(writer, config)
    add_tokenizer(writer, config)
    add_weights(writer, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


main()
