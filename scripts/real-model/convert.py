"""Downloads a SmolLM2 model and writes it as an 8-bit GGUF file, with no need for PyTorch."""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download
from safetensors import deserialize


def write_shape(writer, config):
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def write_tokenizer(writer, folder):
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def from_bfloat16(tensor):
    assert tensor["dtype"] == "BF16", tensor["dtype"]
    bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16
    return bits.view(np.float32).reshape(tensor["shape"])


def interleave(weights, heads):
    """The checkpoint rotates the two halves of a head against each other; llama.cpp rotates neighbouring rows."""
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def write_weights(writer, folder, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    eight_bit = gguf.GGMLQuantizationType.Q8_0
    for name, tensor in deserialize((folder / "model.safetensors").read_bytes()):
        weights = from_bfloat16(tensor)
        if name.endswith("q_proj.weight"):
            weights = interleave(weights, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            weights = interleave(weights, config["num_key_value_heads"])
        target = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            writer.add_tensor(target, gguf.quantize(weights, eight_bit), raw_dtype=eight_bit)


def main(model, target):
    folder = Path(snapshot_download(model, allow_patterns=["*.json", "merges.txt", "model.safetensors"]))
    config = json.loads((folder / "config.json").read_bytes())
    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, "llama")
    writer.add_name(model)
    write_shape(writer, config)
    write_tokenizer(writer, folder)
    write_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.rename(target)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
