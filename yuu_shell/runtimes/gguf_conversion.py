"""Turns SmolLM2's safetensors into a quantised GGUF file for llama.cpp, without torch."""

import json
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401 (teaches numpy the bfloat16 that the weights are stored in)
import numpy as np
from safetensors import safe_open


def convert_smollm(source: Path, target: Path, quantisation: str) -> None:
    config = json.loads((source / "config.json").read_bytes())
    layers, width = config["num_hidden_layers"], config["hidden_size"]
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}

    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_dimension_count(width // heads["q_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    _add_vocabulary(writer, source)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    with safe_open(source / "model.safetensors", "numpy") as tensors:
        for name in tensors.keys():  # noqa: SIM118 (not a dict)
            values = tensors.get_tensor(name).astype(np.float32)
            if count := heads.get(name.split(".")[-2]):
                # Transformers rotates the two halves of a head; llama.cpp rotates neighbouring pairs.
                values = values.reshape(count, 2, -1, width).swapaxes(1, 2).reshape(values.shape)
            # The embeddings double as the output layer, which suffers most from few bits.
            precision = "F32" if values.ndim == 1 else "Q8_0" if "embed" in name else quantisation
            kind = gguf.GGMLQuantizationType[precision]
            known_as = names.get_name(name, try_suffixes=(".weight",)) or name
            writer.add_tensor(known_as, gguf.quantize(values, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_vocabulary(writer: gguf.GGUFWriter, source: Path) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    ids: dict[str, int] = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.__getitem__)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)
