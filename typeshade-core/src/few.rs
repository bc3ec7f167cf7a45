//! Sorting for short lists.

/// A stable sort, in time that grows as the square. Each use of the standard library's adds some 6 KB
/// to a wasm program, and there would be a dozen.
pub fn sort_few<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    for end in 1..items.len() {
        let at = items[..end].partition_point(|item| key(item) <= key(&items[end]));
        (at..end).rev().for_each(|from| items.swap(from, from + 1));
    }
}
