//! The encoders on their real weights. The expected values are PyTorch's, through transformers 5.27.

use chartsight_neural::{Encoder, SWIN_SIDE, Swin};

fn agree(own: impl Iterator<Item = f32>, expected: &[f32]) {
    let own = Vec::from_iter(own);
    assert!(own.len() == expected.len() && own.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{own:?}");
}

#[test]
#[ignore = "it downloads 113 MB"]
fn pretrained_swin_agrees_with_pytorch() {
    let pixels = Vec::from_iter((0..3 * SWIN_SIDE * SWIN_SIDE).map(|at| (at * 37 % 101) as f32 / 50.0 - 1.0));
    let last = Swin::load("microsoft/swin-tiny-patch4-window7-224").unwrap().encode(&pixels).unwrap().remove(3);
    let rows = last.reshape((49, 768)).unwrap().to_vec2::<f32>().unwrap();
    agree(
        rows.into_iter().step_by(12).flat_map(|row| row.into_iter().step_by(191)),
        &[
            0.35998, -0.14037, -0.45867, 0.25058, -0.33881, 0.20095, -0.05588, 0.01944, 0.02451, 0.11292, 0.18228,
            -0.06744, -0.38430, 0.21722, -0.02942, 0.24290, -0.07591, 0.04426, 0.06604, 0.18397, 0.34548, -0.37455,
            -0.47448, 0.25939, -0.45205,
        ],
    );
}

#[test]
#[ignore = "it downloads 440 MB"]
fn pretrained_bert_agrees_with_pytorch() {
    let rows = Encoder::load("google-bert/bert-base-uncased")
        .unwrap()
        .tokens("Which bar is highest?")
        .unwrap()
        .to_vec2::<f32>()
        .unwrap();
    agree(
        rows.into_iter().step_by(3).flat_map(|row| row.into_iter().step_by(383)),
        &[0.03535, 0.16620, 0.39389, -0.32144, -0.03458, 0.07028, 0.88286, 0.27963, -0.64799],
    );
}
