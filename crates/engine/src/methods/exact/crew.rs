//! Spreads the work of a step over threads.
//!
//! The thread that asks takes part, so the work starts at once, and goes on while the others wake.

use std::cell::Cell;
use std::sync::{Mutex, MutexGuard, PoisonError};

use deckmath_base::IN_BROWSER;

thread_local! {
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with no crew. Even to ask how many threads there are starts rayon's pool, which can then no longer be sized.
pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    let was_alone = IS_ALONE.replace(true);
    let result = work();
    IS_ALONE.set(was_alone);
    result
}

pub fn threads() -> usize {
    if IN_BROWSER || IS_ALONE.get() { 1 } else { rayon::current_num_threads() }
}

/// Runs `work` on a thread of the pool. Only there does it wait for its crew without going to sleep.
pub fn within<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if threads() > 1 { rayon::scope(|_| work()) } else { work() }
}

/// Runs `work` once for each of `members`, side by side, with its number. It fails if any does.
pub fn each<M: Send, E: Send>(
    members: impl IntoIterator<Item = M>,
    work: impl Fn(usize, M) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let failure = Mutex::new(Ok(()));
    let run = &|number, member| {
        if let Err(error) = work(number, member) {
            *lock(&failure) = Err(error);
        }
    };
    let mut members = members.into_iter().enumerate().peekable();
    let Some((_, first)) = members.next() else { return Ok(()) };
    if IN_BROWSER || members.peek().is_none() {
        run(0, first);
        members.for_each(|(number, member)| run(number, member));
    } else {
        rayon::in_place_scope(|scope| {
            members.for_each(|(number, member)| scope.spawn(move |_| run(number, member)));
            run(0, first);
        });
    }
    failure.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// A panic in one thread ends the whole step, so what it left behind is never used.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Items for a crew to work through. Neighbours have most in common, so each member has a portion to itself, and only
/// then helps the others from their far ends.
pub struct Portions<'a, T>(Vec<Mutex<std::slice::ChunksMut<'a, T>>>);

impl<'a, T> Portions<'a, T> {
    pub fn new(items: &'a mut [T], members: usize) -> Self {
        let portion = items.len().div_ceil(members).max(1);
        let piece = (portion / 64).clamp(1, 32);
        Self(items.chunks_mut(portion).map(|own| Mutex::new(own.chunks_mut(piece))).collect())
    }

    pub fn next(&self, member: usize) -> Option<&'a mut [T]> {
        let own = self.0.get(member).and_then(|own| lock(own).next());
        own.or_else(|| {
            self.0.iter().cycle().skip(member).take(self.0.len()).find_map(|other| lock(other).next_back())
        })
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|portion| lock(portion).len() == 0)
    }
}
