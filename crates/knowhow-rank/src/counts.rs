//! The fields of a document, and how often each holds a term.

pub const NAME: usize = 0;
pub const DESCRIPTION: usize = 1;
pub const BODY: usize = 2;

/// One value for each field, in the order above.
pub type PerField<T> = [T; 3];

/// The body counts that five bits stand for. Scores saturate, so large counts need not be exact.
const BODY_COUNTS: [u8; 32] = [
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 23, 26, 30, 35, 40, 47, 55, 65, 80, 100, 130,
    180, 255,
];

/// How often a term occurs in each field, packed in a byte: one bit for the name, two for the description.
#[derive(Clone, Copy, PartialEq)]
pub struct Counts(pub u8);

impl Counts {
    pub const NONE: Self = Self(0);

    /// The bits of each field.
    const MASKS: PerField<u8> = [1 << 7, 3 << 5, 31];

    pub fn pack([name, description, body]: PerField<u8>) -> Self {
        let body_step = BODY_COUNTS.partition_point(|&count| count <= body) as u8 - 1;
        Self(name.min(1) << 7 | description.min(3) << 5 | body_step)
    }

    pub fn has(self, field: usize) -> bool {
        self.0 & Self::MASKS[field] != 0
    }

    pub fn unpack(self) -> PerField<u8> {
        [self.0 >> 7, self.0 >> 5 & 3, BODY_COUNTS[usize::from(self.0 & 31)]]
    }
}
