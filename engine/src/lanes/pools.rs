//! The arithmetic of the network that sees shapes: rows of 8-bit numbers, and 16-bit sums over a side's pieces.
//! `Pool` is the portable form and the safe counterpart of the vector forms, which agree with it on any input.

use super::Block;

pub const ROW_UNITS: usize = 32;
/// Two units share each number of a pool, as one instruction squares and adds both.
pub const POOL_UNITS: usize = ROW_UNITS / 2;
/// The units of the second layer, which takes both sides' pools.
pub const SECOND_UNITS: usize = 16;

pub type Row = [i8; ROW_UNITS];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub struct Pool(pub [i16; POOL_UNITS]);

/// A block for each two numbers of the pools. It has the two weights of each second unit side by side.
pub type SecondWeights = [Block; POOL_UNITS];

/// A second unit's sum is shifted right by this, and clipped to 0 to 2 to the power of `SECOND_BITS`.
pub(super) const SECOND_SHIFT: u32 = 11;
pub(super) const SECOND_BITS: u32 = 13;

/// One set of output weights.
#[repr(C, align(64))]
pub struct PoolHead {
    pub pools: [Pool; 2],
    pub biases: [i32; SECOND_UNITS],
    /// Each fits in 16 bits.
    pub second: [i32; SECOND_UNITS],
}

pub trait Pools: Copy {
    fn read(pool: &Pool) -> Self;
    fn pool(self) -> Pool;
    /// Both wrap.
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Adds the rows two by two, with saturation, and raises a negative sum to 0. Gives the sum of each two
    /// neighbours' squares, shifted to the right.
    fn activation(rows: [&Row; 4], shift: u32) -> Self;
    /// The wrapping total of the pools and of the second units' clipped squares, each times its weight in the head.
    fn output(pools: &[Pool; 2], weights: &SecondWeights, head: &PoolHead) -> i32;
}

/// Two neighbouring numbers of the pools as one, which vector code copies to all lanes.
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
#[inline(always)]
pub(super) fn pair_of(pools: &[Pool; 2], pair: usize) -> i32 {
    let [low, high] = pools[2 * pair / POOL_UNITS].0.as_chunks().0[pair % (POOL_UNITS / 2)];
    i32::from(low as u16) | i32::from(high) << 16
}

impl Pools for Pool {
    #[inline(always)]
    fn read(pool: &Pool) -> Pool {
        *pool
    }

    #[inline(always)]
    fn pool(self) -> Pool {
        self
    }

    #[inline(always)]
    fn plus(self, other: Pool) -> Pool {
        Pool(std::array::from_fn(|unit| self.0[unit].wrapping_add(other.0[unit])))
    }

    #[inline(always)]
    fn minus(self, other: Pool) -> Pool {
        Pool(std::array::from_fn(|unit| self.0[unit].wrapping_sub(other.0[unit])))
    }

    #[inline(always)]
    fn activation(rows: [&Row; 4], shift: u32) -> Pool {
        let mut squares = [0; ROW_UNITS];
        for (unit, square) in squares.iter_mut().enumerate() {
            let first = rows[0][unit].saturating_add(rows[1][unit]);
            let second = rows[2][unit].saturating_add(rows[3][unit]);
            let active = i16::from(first.saturating_add(second).max(0));
            *square = active * active;
        }
        Pool(std::array::from_fn(|unit| (squares[2 * unit] + squares[2 * unit + 1]) >> shift))
    }

    #[inline(always)]
    fn output(pools: &[Pool; 2], weights: &SecondWeights, head: &PoolHead) -> i32 {
        let mut sums = head.biases;
        for (pair, weights) in weights.iter().enumerate() {
            let inputs: [i16; 2] = pools[2 * pair / POOL_UNITS].0.as_chunks().0[pair % (POOL_UNITS / 2)];
            for (sum, weights) in sums.iter_mut().zip(weights.0.as_chunks::<2>().0) {
                *sum = sum.wrapping_add(i32::from(inputs[0]) * i32::from(weights[0]));
                *sum = sum.wrapping_add(i32::from(inputs[1]) * i32::from(weights[1]));
            }
        }
        let mut total = 0i32;
        for (sum, weight) in sums.into_iter().zip(head.second) {
            let active = (sum >> SECOND_SHIFT).clamp(0, 1 << SECOND_BITS);
            total = total.wrapping_add(((active * active) >> SECOND_BITS) * weight);
        }
        for (pool, weights) in pools.iter().zip(&head.pools) {
            for (&number, &weight) in pool.0.iter().zip(&weights.0) {
                total = total.wrapping_add(i32::from(number) * i32::from(weight));
            }
        }
        total
    }
}
