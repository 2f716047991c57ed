//! A switch for tests, which makes play take every step. Only debug builds have it.

#[cfg(debug_assertions)]
thread_local! {
    static ARE_PASSES_ON: std::cell::Cell<bool> = const { std::cell::Cell::new(true) };
}

/// Whether play may skip the steps that lowering has found needless.
#[cfg(debug_assertions)]
pub(crate) fn are_passes_on() -> bool {
    ARE_PASSES_ON.get()
}

#[cfg(not(debug_assertions))]
#[inline(always)]
pub(crate) const fn are_passes_on() -> bool {
    true
}

/// Runs `body` as if no optimising pass had run. The results must be the same.
#[cfg(debug_assertions)]
#[doc(hidden)]
pub fn without_passes<T>(body: impl FnOnce() -> T) -> T {
    let were_on = ARE_PASSES_ON.replace(false);
    let result = body();
    ARE_PASSES_ON.set(were_on);
    result
}
