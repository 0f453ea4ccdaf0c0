//! The trainer's yardstick: does nothing but independent multiply-adds in registers,
//! and prints how many floating-point operations that was.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

const CHAINS: usize = 12;
const ROUNDS: usize = 200_000_000;

#[simd]
fn multiply_and_add<S: Simd>(simd: S) -> usize {
    let half = S::f32s::splat(simd, black_box(0.5));
    let mut chains = black_box([half; CHAINS]);
    for _ in 0..ROUNDS {
        for chain in &mut chains {
            *chain = chain.mul_add(half, half);
        }
    }
    black_box(chains);
    2 * S::f32s::LEN * CHAINS * ROUNDS
}

fn main() {
    println!("{}", dispatch!(Level::new(), simd => multiply_and_add(simd)));
}
