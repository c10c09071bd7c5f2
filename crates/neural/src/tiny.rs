//! The files of tiny models with random weights, to test what trains and runs them without a download.

use serde_json::{Value, json};

use crate::hub::{CONFIG, TENSORS, TOKENIZER};
use crate::{File, Weights};

const WIDTH: usize = 16;

fn files(config: &Value, shapes: Vec<(String, Vec<usize>)>) -> Vec<File> {
    let weights = Weights::new(0);
    let tensor = |(name, shape): (String, Vec<usize>)| {
        let is_gain = shape.len() == 1 && !name.ends_with("bias");
        // A patch counts by its brightness, since a random kernel makes only noise of a picture.
        let (count, pixels) =
            (shape.iter().product::<usize>(), if shape.len() == 4 { shape[1..].iter().product() } else { 1 });
        let random = (weights.get(&name, (count / pixels, 1), 0.3)?.repeat((1, pixels))? / pixels as f64)?;
        Ok((name, (random.reshape(shape)? + f64::from(is_gain))?))
    };
    let all =
        shapes.into_iter().map(tensor).collect::<candle_core::Result<Vec<_>>>().expect("each shape has its numbers");
    vec![
        (CONFIG, config.to_string().into()),
        (TENSORS, safetensors::serialize(all, None).expect("memory can be written to")),
    ]
}

/// A T5 whose tokens are the letters and digits.
pub fn t5() -> Vec<File> {
    let pieces = ["<pad>", "</s>", "<unk>"]
        .map(String::from)
        .into_iter()
        .chain(('a'..='z').chain('0'..='9').chain([',']).map(String::from));
    let vocabulary = Value::from_iter(pieces.zip(0..));
    let (size, mut shapes) = (vocabulary.as_object().map_or(0, |own| own.len()), Vec::new());
    shapes.extend(["shared", "lm_head"].map(|name| (format!("{name}.weight"), vec![size, WIDTH])));
    for (stack, parts) in [
        ("encoder", &["SelfAttention", "DenseReluDense"][..]),
        ("decoder", &["SelfAttention", "EncDecAttention", "DenseReluDense"]),
    ] {
        shapes.push((format!("{stack}.final_layer_norm.weight"), vec![WIDTH]));
        shapes.push((format!("{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"), vec![32, 2]));
        for (block, (at, part)) in (0..2).flat_map(|block| parts.iter().enumerate().map(move |part| (block, part))) {
            let layers = if at + 1 == parts.len() { &["wi_0", "wi_1", "wo"][..] } else { &["q", "k", "v", "o"] };
            shapes.push((format!("{stack}.block.{block}.layer.{at}.layer_norm.weight"), vec![WIDTH]));
            shapes.extend(
                layers
                    .iter()
                    .map(|own| (format!("{stack}.block.{block}.layer.{at}.{part}.{own}.weight"), vec![WIDTH; 2])),
            );
        }
    }
    let config = json!({"vocab_size": size, "d_model": WIDTH, "d_kv": WIDTH / 2, "d_ff": WIDTH, "num_heads": 2, "num_layers": 2});
    let tokenizer =
        json!({"normalizer": {"type": "Lowercase"}, "model": {"type": "BPE", "vocab": vocabulary, "merges": []}});
    [files(&config, shapes), vec![(TOKENIZER, tokenizer.to_string().into())]].concat()
}

/// A DINOv2 of two blocks.
pub fn dinov2() -> Vec<File> {
    let embeddings = [
        ("cls_token", vec![1, 1, WIDTH]),
        ("position_embeddings", vec![1, 17, WIDTH]),
        ("patch_embeddings.projection.weight", vec![WIDTH, 3, 14, 14]),
        ("patch_embeddings.projection.bias", vec![WIDTH]),
    ];
    let mut shapes = Vec::from(embeddings.map(|(name, shape)| (format!("embeddings.{name}"), shape)));
    let mut layers = vec![("layernorm".to_owned(), 1)];
    for block in ["encoder.layer.0", "encoder.layer.1"] {
        let dense = [
            "attention.attention.query",
            "attention.attention.key",
            "attention.attention.value",
            "attention.output.dense",
            "mlp.fc1",
            "mlp.fc2",
        ];
        layers.extend(
            dense
                .map(|own| (own, 2))
                .into_iter()
                .chain([("norm1", 1), ("norm2", 1)])
                .map(|(own, rank)| (format!("{block}.{own}"), rank)),
        );
        shapes.extend([1, 2].map(|at| (format!("{block}.layer_scale{at}.lambda1"), vec![WIDTH])));
    }
    shapes.extend(layers.iter().flat_map(|(name, rank)| {
        [(format!("{name}.weight"), vec![WIDTH; *rank]), (format!("{name}.bias"), vec![WIDTH])]
    }));
    files(
        &json!({"hidden_size": WIDTH, "image_size": 56, "mlp_ratio": 1, "num_attention_heads": 2, "num_hidden_layers": 2}),
        shapes,
    )
}
