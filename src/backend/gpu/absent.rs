//! The driver of a build without the feature `gpu`. It finds no adapter, so none of its types has a value.

use super::adapter::Adapter;
use crate::base::{Result, Watch};

pub enum Handle {}
#[derive(Clone)]
pub enum Device {}
pub enum Kernel {}
pub enum Ticket {}

pub fn discover() -> Vec<(Adapter, Handle)> {
    Vec::new()
}

impl Device {
    pub fn open(handle: &Handle, _: Adapter) -> Result<Self> {
        match *handle {}
    }

    pub fn adapter(&self) -> &Adapter {
        match *self {}
    }

    #[cfg(test)]
    pub fn unplug(&self) {}
}

impl Kernel {
    pub fn new(device: Device, _: String, _: Vec<u32>, _: usize, _: &Watch) -> Result<Self> {
        match device {}
    }

    pub fn submit(&mut self, _: &[u32], _: u32, _: usize) -> Result<Ticket> {
        match *self {}
    }

    pub fn collect(&mut self, ticket: Ticket) -> Result<Vec<u32>> {
        match ticket {}
    }
}
