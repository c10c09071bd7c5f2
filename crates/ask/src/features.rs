//! Features as hashes. The hash is written out here because stored weights depend on it.

/// Something that can be part of a feature.
pub(crate) trait Part {
    fn mix(&self, hash: u64) -> u64;
}

impl Part for u64 {
    fn mix(&self, hash: u64) -> u64 {
        let mixed =
            (hash.rotate_left(23) ^ self).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xff51_afd7_ed55_8ccd);
        mixed ^ (mixed >> 32)
    }
}

impl Part for str {
    fn mix(&self, hash: u64) -> u64 {
        // FNV-1a.
        self.bytes()
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
            .mix(hash)
    }
}

macro_rules! numbered {
    ($($kind:ty),+) => {$(
        impl Part for $kind {
            fn mix(&self, hash: u64) -> u64 {
                (*self as u64).mix(hash)
            }
        }
    )+};
}
numbered!(
    usize,
    bool,
    crate::schema::Class,
    crate::schema::Nature,
    crate::language::word::Match,
    chart::Mark,
    table::Op,
    table::Aggregate
);

impl<T: Part> Part for Option<T> {
    fn mix(&self, hash: u64) -> u64 {
        self.as_ref().map_or(u64::MAX.mix(hash), |part| part.mix(hash))
    }
}

impl<T: Part + ?Sized> Part for &T {
    fn mix(&self, hash: u64) -> u64 {
        (**self).mix(hash)
    }
}

/// The hash of some parts, in order.
macro_rules! hash {
    ($($part:expr),+ $(,)?) => {{
        let hash = 0u64;
        $(let hash = $crate::features::Part::mix(&$part, hash);)+
        hash
    }};
}
pub(crate) use hash;

/// How many of these edges a number has reached.
pub(crate) fn bucket<T: PartialOrd>(number: T, edges: &[T]) -> usize {
    edges.iter().filter(|edge| number >= **edge).count()
}
