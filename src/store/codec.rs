//! Moves packed to as many bits as their game needs, lowest bits first.

use crate::games::Move;

pub fn pack(moves: &[Move], bits: u32) -> Vec<u8> {
    let bits = bits.max(u8::BITS);
    let mut bytes = Vec::with_capacity(moves.len() * 2);
    let mut pending = 0u32;
    let mut count = 0;
    for next in moves {
        pending |= u32::from(next.0) << count;
        count += bits;
        while count >= 8 {
            bytes.push(pending as u8);
            pending >>= 8;
            count -= 8;
        }
    }
    bytes.extend((count > 0).then_some(pending as u8));
    bytes
}

/// A move takes at least a byte, so the padding never reads as one.
pub fn unpack(bytes: &[u8], bits: u32) -> Vec<Move> {
    let bits = bits.max(u8::BITS);
    let mut moves = Vec::with_capacity(bytes.len());
    let mut pending = 0u32;
    let mut count = 0;
    for &byte in bytes {
        pending |= u32::from(byte) << count;
        count += 8;
        if count >= bits {
            moves.push(Move((pending & ((1 << bits) - 1)) as u16));
            pending >>= bits;
            count -= bits;
        }
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_come_back_at_every_width_and_length() {
        for bits in 9..=16 {
            for length in 0..40u32 {
                let moves: Vec<Move> =
                    (0..length).map(|index| Move((index.wrapping_mul(2_654_435_761) >> (32 - bits)) as u16)).collect();
                assert_eq!(unpack(&pack(&moves, bits), bits), moves);
            }
        }
        assert_eq!(pack(&[Move(0xabc), Move(0x123)], 12), [0xbc, 0x3a, 0x12]);
    }
}
