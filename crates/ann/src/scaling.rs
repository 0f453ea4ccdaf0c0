//! Inputs and target are mapped to [0, 1] by the training rows.

use crate::TrainingTask;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub low: f64,
    pub span: f64,
}

impl Range {
    fn of<'a>(values: impl IntoIterator<Item = &'a f64>) -> Self {
        let widen = |(low, high): (f64, f64), &value| (low.min(value), high.max(value));
        let (low, high) = values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen);
        Self { low, span: high - low }
    }

    /// A column that was constant in training stays 0 whatever comes later, because its weights
    /// have learnt nothing.
    pub fn scale(self, value: f64) -> f64 {
        if self.span > 0.0 { (value - self.low) / self.span } else { 0.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scaling {
    pub inputs: Vec<Range>,
    pub target: Range,
}

impl Scaling {
    pub fn scale_inputs<'a>(
        &self,
        row: impl IntoIterator<Item = &'a f64>,
    ) -> impl Iterator<Item = f64> {
        self.inputs.iter().zip(row).map(|(range, &value)| range.scale(value))
    }
}

/// A task's rows, scaled.
pub(crate) struct Examples {
    pub scaling: Scaling,
    inputs: Vec<f32>,
    pub target: Vec<f32>,
}

impl Examples {
    pub fn of(task: &TrainingTask) -> Self {
        let scaling = Scaling {
            inputs: task.inputs.columns().into_iter().map(Range::of).collect(),
            target: Range::of(&task.target),
        };
        let inputs = task.inputs.outer_iter().flat_map(|row| scaling.scale_inputs(row));
        let inputs = inputs.map(|value| value as f32).collect();
        let target = task.target.iter().map(|&value| scaling.target.scale(value) as f32).collect();
        Self { scaling, inputs, target }
    }

    pub fn input_count(&self) -> usize {
        self.scaling.inputs.len()
    }

    pub fn inputs(&self, row: usize) -> &[f32] {
        &self.inputs[row * self.input_count()..][..self.input_count()]
    }
}
