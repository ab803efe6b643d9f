//! How much memory this process has, and may have.

use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// With less than this left, the system is about to kill something.
const LEAST_FREE: u64 = 96 << 20;

/// The bytes that the machine, the control group and the limit on address space allow this process.
pub fn memory_limit() -> usize {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        let mut gauge = MemoryGauge::default();
        let (machine, group) = gauge.read().map(|(system, own)| (system.total_memory(), own.cgroup_limits())).unzip();
        let limits = [machine, group.flatten().map(|limits| limits.total_memory), address_space()];
        limits.into_iter().flatten().filter(|&bytes| bytes > 0).min().unwrap_or(u64::MAX)
    });
    usize::try_from(*LIMIT).unwrap_or(usize::MAX)
}

/// Stacks and the store of values reserve far more addresses than they use.
#[cfg(unix)]
fn address_space() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current.map(|bytes| bytes / 2)
}

#[cfg(not(unix))]
fn address_space() -> Option<u64> {
    None
}

/// It reads nothing on a system that does not tell.
pub struct MemoryGauge(Option<(System, Pid)>);

impl Default for MemoryGauge {
    fn default() -> Self {
        Self(System::new().ok().zip(sysinfo::get_current_pid().ok()))
    }
}

impl MemoryGauge {
    fn read(&mut self) -> Option<(&System, &Process)> {
        let ((system, own), wanted) = (self.0.as_mut()?, ProcessRefreshKind::nothing().without_tasks().with_memory());
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[*own]), false, wanted);
        Some((system, system.process(*own)?))
    }

    /// Whether this process holds more than so many bytes, or much of a machine that has next to none left.
    pub fn is_over(&mut self, most: usize) -> bool {
        self.read().is_some_and(|(system, own)| {
            let is_starved = cfg!(target_os = "linux") && system.available_memory() < LEAST_FREE;
            own.memory() > most as u64 || is_starved && own.memory() > system.total_memory() / 8
        })
    }
}
