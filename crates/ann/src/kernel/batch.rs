use std::ops::Range;

use fearless_simd::prelude::*;

use super::layer::Layer;
use super::output::{self, Goal, Loss};
use super::products;
use super::signals::{Signals, TILE_ROWS, Tile, zeros};
use crate::Layers;
use crate::member::Member;

/// Rows go forwards and back in chunks of about the size of the fastest cache.
const CHUNK_BYTES: usize = 40 << 10;

/// One network and its sample in each lane.
pub struct Batch<S: Simd> {
    simd: S,
    shape: Layers,
    /// The hidden layers, then the output.
    layers: Vec<Layer<S>>,
    inputs: Vec<Tile<S>>,
    most_inputs: usize,
    goals: Vec<Goal<S>>,
    /// The groups of rows in use, and how many of them make a chunk.
    groups: usize,
    chunk: usize,
    /// Those of each hidden layer in one chunk. On the way back each is replaced by its delta: the
    /// derivative of the loss with respect to its unit's sum.
    activations: [Vec<Tile<S>>; 2],
    loss: Loss<S>,
    decay: S::f32s,
}

/// The inputs and the groups of rows that hold any of these members.
fn extent<'a>(members: impl Iterator<Item = &'a Member<'a>>) -> (usize, usize) {
    members.fold((0, 0), |(inputs, groups), member| {
        let needed = member.sample.len().div_ceil(TILE_ROWS);
        (inputs.max(member.examples.input_count()), groups.max(needed))
    })
}

impl<S: Simd> Batch<S> {
    /// Empty lanes with room for any of these members.
    pub fn new<'a>(simd: S, shape: Layers, members: impl Iterator<Item = &'a Member<'a>>) -> Self {
        let ((inputs, groups), zeros) = (extent(members), zeros(simd));
        let layers: Vec<_> = shape.connections(inputs).map(|size| Layer::new(simd, size)).collect();
        Self {
            simd,
            shape,
            inputs: vec![zeros; groups * inputs],
            most_inputs: inputs,
            goals: vec![Goal { target: zeros, count: zeros }; groups],
            groups,
            chunk: groups,
            activations: [0, 1].map(|depth| vec![zeros; groups * layers[depth].units]),
            loss: Loss::new(simd, &layers[layers.len() - 1], groups),
            layers,
            decay: zeros[0],
        }
    }

    /// Limits the work of a step to what these members need.
    pub fn resize_for<'a>(&mut self, members: impl Iterator<Item = &'a Member<'a>>) {
        (self.layers[0].sources, self.groups) = extent(members);
        let columns: usize = self.layers.iter().map(|layer| layer.sources).sum();
        let bytes = self.groups * columns * size_of::<Tile<S>>();
        self.chunk = self.groups.div_ceil(bytes.div_ceil(CHUNK_BYTES));
    }

    pub fn load(&mut self, lane: usize, member: &Member) {
        self.decay[lane] = member.settings.weight_decay;

        let mut weights = member.first_weights.iter().copied();
        let connections = self.shape.connections(member.examples.input_count());
        for (layer, (sources, _)) in self.layers.iter_mut().zip(connections) {
            layer.restart(lane, sources, &mut weights);
        }

        // Rows beyond the sample keep their old values: with a count of 0 they add nothing.
        for count in self.goals.iter_mut().flat_map(|goal| &mut goal.count) {
            count[lane] = 0.0;
        }
        let groups = self.inputs.chunks_exact_mut(self.most_inputs).zip(&mut self.goals);
        for ((tiles, goal), drawn) in groups.zip(member.sample.chunks(TILE_ROWS)) {
            let (own, padding) = tiles.split_at_mut(member.examples.input_count());
            for (row, &(example, count)) in drawn.iter().enumerate() {
                goal.target[row][lane] = member.examples.target[example as usize];
                goal.count[row][lane] = count as f32;
                let values = member.examples.inputs(example as usize);
                own.iter_mut().zip(values).for_each(|(tile, &value)| tile[row][lane] = value);
                padding.iter_mut().for_each(|tile| tile[row][lane] = 0.0);
            }
        }
    }

    /// One value for each weight of a member, from its layer and its place there.
    pub fn read(&self, member: &Member, value: impl Fn(&Layer<S>, usize) -> f32) -> Vec<f32> {
        let mut values = Vec::with_capacity(member.first_weights.len());
        let connections = self.shape.connections(member.examples.input_count());
        for (layer, (sources, _)) in self.layers.iter().zip(connections) {
            values.extend(layer.places(sources).map(|place| value(layer, place)));
        }
        values
    }

    /// Computes the gradient of the loss.
    #[inline(always)]
    pub fn differentiate(&mut self) {
        let mut first = 0;
        while first < self.groups {
            self.add_rows(&(first..self.groups.min(first + self.chunk)));
            first += self.chunk;
        }
        self.loss.conclude(self.simd, self.layers.last_mut().expect("there is an output"));
    }

    /// Takes some groups of rows forwards and back.
    #[inline(always)]
    fn add_rows(&mut self, groups: &Range<usize>) {
        let (simd, goals) = (self.simd, &self.goals[groups.clone()]);
        let [first, between @ .., last] = &mut self.layers[..] else {
            unreachable!("there is a hidden layer")
        };
        let inputs = &mut self.inputs[groups.start * self.most_inputs..];
        let inputs = Signals::new(inputs, self.most_inputs, first.sources, groups);
        let [lower, upper] = &mut self.activations;
        let mut lower = Signals::new(lower, first.units, first.units, groups);
        products::activate(simd, first, &inputs, &mut lower);
        if let [second] = between {
            let mut upper = Signals::new(upper, second.units, second.units, groups);
            products::activate(simd, second, &lower, &mut upper);
            output::differentiate(simd, last, &mut upper, goals, &mut self.loss);
            products::differentiate(simd, second, &lower, &upper);
            products::propagate(simd, second, &mut lower, &upper);
        } else {
            output::differentiate(simd, last, &mut lower, goals, &mut self.loss);
        }
        products::differentiate(simd, first, &inputs, &lower);
    }

    /// Takes one step against the gradient, and returns the size of its largest component.
    #[inline(always)]
    pub fn descend(&mut self) -> S::f32s {
        let mut steepest = S::f32s::splat(self.simd, 0.0);
        for layer in &mut self.layers {
            steepest = steepest.max(layer.descend(self.simd, self.decay));
        }
        steepest
    }
}
