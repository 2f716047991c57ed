//! Long work that can be done a little at a time, for where there are no threads.
//!
//! Bots and simulations are `async` only so that they can be put down at a [`pause`] and taken up again. They never wait
//! for anything, so there is no runtime: whoever wants the result polls until it is there.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// Work that has been begun, and goes on only while it is [run](Self::run_while). Its result does not depend on where it
/// was put down.
pub struct Steps<T>(Option<Pin<Box<dyn Future<Output = T> + Send>>>);

impl<T> Steps<T> {
    pub(crate) fn new(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Some(Box::pin(work)))
    }

    /// Takes one step, and more for as long as `has_time`. A step is about one trial fight. Only the call that ends the
    /// work gives its result, and after a panic none does.
    pub fn run_while(&mut self, mut has_time: impl FnMut() -> bool) -> Option<T> {
        let mut work = self.0.take()?;
        loop {
            if let Poll::Ready(result) = step(work.as_mut()) {
                return Some(result);
            } else if !has_time() {
                self.0 = Some(work);
                return None;
            }
        }
    }
}

/// Does all of the work now.
pub(super) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = step(work.as_mut()) {
            return result;
        }
    }
}

/// Ends a step.
#[inline]
pub(super) fn pause() -> impl Future<Output = ()> {
    let mut has_paused = false;
    poll_fn(move |_| if std::mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
}

fn step<F: Future + ?Sized>(work: Pin<&mut F>) -> Poll<F::Output> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}
