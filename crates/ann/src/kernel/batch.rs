use fearless_simd::prelude::*;

use super::layer::Layer;
use super::output::{self, Goal};
use super::products;
use super::rprop::Weight;
use super::signals::TILE_ROWS;
use crate::Layers;
use crate::member::Member;

/// One network and its sample in each lane.
pub struct Batch<S: Simd> {
    simd: S,
    shape: Layers,
    /// The hidden layers, then the output.
    layers: Vec<Layer<S>>,
    goals: Vec<Goal<S>>,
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
        let (inputs, groups) = extent(members);
        let layer = |(sources, units)| Layer::new(simd, sources, units, groups);
        let layers = shape.connections(inputs).map(layer).collect();
        let goals = vec![Goal::new(simd); groups];
        Self { simd, shape, layers, goals, decay: S::f32s::splat(simd, 0.0) }
    }

    /// Limits the work of a step to what these members need.
    pub fn fit<'a>(&mut self, members: impl Iterator<Item = &'a Member<'a>>) {
        let (inputs, groups) = extent(members);
        self.layers[0].sources.columns = inputs + 1;
        for layer in &mut self.layers {
            layer.sources.groups = groups;
        }
    }

    pub fn load(&mut self, lane: usize, member: &Member) {
        self.decay[lane] = member.settings.weight_decay;

        let mut values = member.first_weights.iter().copied();
        let connections = self.shape.connections(member.examples.input_count());
        for (layer, (sources, _)) in self.layers.iter_mut().zip(connections) {
            for unit in layer.weights.chunks_exact_mut(layer.sources.stride) {
                let (own, padding) = unit.split_at_mut(sources + 1);
                own.iter_mut().zip(&mut values).for_each(|(w, value)| w.restart(lane, value));
                padding.iter_mut().for_each(|weight| weight.restart(lane, 0.0));
            }
        }

        // Rows beyond the sample keep their old values: with a count of 0 they add nothing.
        for count in self.goals.iter_mut().flat_map(|goal| &mut goal.count) {
            count[lane] = 0.0;
        }
        let inputs = &mut self.layers[0].sources;
        let groups = inputs.tiles.chunks_exact_mut(inputs.stride).zip(&mut self.goals);
        for ((tiles, goal), drawn) in groups.zip(member.sample.chunks(TILE_ROWS)) {
            let (own, padding) = tiles[1..].split_at_mut(member.examples.input_count());
            for (row, &(example, count)) in drawn.iter().enumerate() {
                goal.target[row][lane] = member.examples.target[example as usize];
                goal.count[row][lane] = count as f32;
                let values = member.examples.inputs(example as usize);
                own.iter_mut().zip(values).for_each(|(tile, &value)| tile[row][lane] = value);
                padding.iter_mut().for_each(|tile| tile[row][lane] = 0.0);
            }
        }
    }

    /// One part of each weight of the member in this lane.
    pub fn read(
        &self,
        lane: usize,
        member: &Member,
        part: impl Fn(&Weight<S>) -> S::f32s,
    ) -> Vec<f32> {
        let mut values = Vec::with_capacity(member.first_weights.len());
        let connections = self.shape.connections(member.examples.input_count());
        for (layer, (sources, units)) in self.layers.iter().zip(connections) {
            for unit in 0..units {
                values.extend(layer.unit(unit)[..=sources].iter().map(|w| part(w)[lane]));
            }
        }
        values
    }

    /// Computes the gradient of the loss, and returns the size of its largest component.
    #[inline(always)]
    pub fn differentiate(&mut self) -> S::f32s {
        let (simd, hidden) = (self.simd, self.layers.len() - 1);
        for depth in 0..hidden {
            let (before, after) = self.layers.split_at_mut(depth + 1);
            products::activate(simd, &before[depth], &mut after[0].sources);
        }
        output::differentiate(simd, &mut self.layers[hidden], &mut self.goals);
        for depth in (0..hidden).rev() {
            let (before, after) = self.layers.split_at_mut(depth + 1);
            products::differentiate(simd, &mut before[depth], &after[0].sources);
            if depth > 0 {
                products::propagate(simd, &mut before[depth], &after[0].sources);
            }
        }
        let mut steepest = S::f32s::splat(simd, 0.0);
        for layer in &mut self.layers {
            steepest = steepest.max(layer.complete_gradient(self.decay));
        }
        steepest
    }

    /// Takes one step against the gradient.
    #[inline(always)]
    pub fn descend(&mut self) {
        for layer in &mut self.layers {
            for unit in 0..layer.units {
                for weight in layer.unit_mut(unit) {
                    weight.descend(self.simd);
                }
            }
        }
    }
}
