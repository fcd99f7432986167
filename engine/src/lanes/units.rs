//! A network's 16-bit sums, 32 at a time. `Block` is the portable form and the safe counterpart of the
//! vector forms. Every operation wraps, so all forms agree on any input.

pub const BLOCK_UNITS: usize = 32;

/// The sum at which a unit is fully on.
pub const FULL_ACTIVATION: i16 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Block(pub [i16; BLOCK_UNITS]);

pub trait Units: Copy {
    /// The registers hold too few sums, so `shifted_output` is the faster way.
    const STREAMS: bool = false;

    fn read(block: &Block) -> Self;
    fn block(self) -> Block;
    /// Adds one block and subtracts another.
    fn shifted(self, added: &Block, removed: &Block) -> Self;
    /// With each sum clipped to a, from 0 to `FULL_ACTIVATION`: the total of a · round(a · weight / 2¹⁵).
    fn output<const BLOCKS: usize>(sums: &[Self; BLOCKS], weights: &[Block; BLOCKS]) -> i32;

    /// The `output` of `base`, once it is `shifted` by each pair of `changes`.
    #[inline(always)]
    fn shifted_output<const BLOCKS: usize, const CHANGES: usize>(
        base: &[Block; BLOCKS],
        changes: [[&[Block; BLOCKS]; 2]; CHANGES],
        weights: &[Block; BLOCKS],
    ) -> i32 {
        let shift = |block: usize| {
            changes
                .iter()
                .fold(Self::read(&base[block]), |sums, [added, removed]| sums.shifted(&added[block], &removed[block]))
        };
        Self::output(&std::array::from_fn(shift), weights)
    }
}

impl Units for Block {
    #[inline(always)]
    fn read(block: &Block) -> Block {
        *block
    }

    #[inline(always)]
    fn block(self) -> Block {
        self
    }

    #[inline(always)]
    fn shifted(self, added: &Block, removed: &Block) -> Block {
        Block(std::array::from_fn(|unit| self.0[unit].wrapping_add(added.0[unit]).wrapping_sub(removed.0[unit])))
    }

    #[inline(always)]
    fn output<const BLOCKS: usize>(sums: &[Block; BLOCKS], weights: &[Block; BLOCKS]) -> i32 {
        let mut total = 0i32;
        for (sums, weights) in sums.iter().zip(weights) {
            for (&sum, &weight) in sums.0.iter().zip(&weights.0) {
                let active = sum.clamp(0, FULL_ACTIVATION);
                // Halving a high product with rounding needs only 16-bit instructions.
                let doubled = ((i32::from(active << 2) * i32::from(weight)) >> 16) as i16;
                total = total.wrapping_add(i32::from((doubled + 1) >> 1) * i32::from(active));
            }
        }
        total
    }
}
