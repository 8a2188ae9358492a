//! Pins chosen by number, so that a board is plain data.

#![expect(unsafe_code, reason = "the HAL cannot see that a board's pin numbers are distinct")]

use embedded_hal::digital::{OutputPin, PinState};

use crate::chip::hal::gpio::{
    self, DynBankId, DynPinId, Function, FunctionSioInput, FunctionSioOutput, Pin, PullNone,
    PullType, PullUp,
};

pub type Input = Pin<DynPinId, FunctionSioInput, PullUp>;
/// An input that the board drives.
pub type Sense = Pin<DynPinId, FunctionSioInput, PullNone>;
pub type Output = Pin<DynPinId, FunctionSioOutput, PullNone>;

/// Gives a pin of a [checked](crate::Board::checked) board to a function.
pub fn take<F: Function, P: PullType>(number: u8) -> Pin<DynPinId, F, P> {
    // SAFETY: a checked board names no pin twice. Only the panic handler takes one a second time,
    // and its first owner never runs again.
    let pin = unsafe { gpio::new_pin(DynPinId { bank: DynBankId::Bank0, num: number }) };
    pin.into_pull_type().try_into_function().ok().expect("the pin has this function")
}

/// An output that starts at `state`.
pub fn output(number: u8, state: PinState) -> Output {
    let mut pin: Output = take(number);
    let Ok(()) = pin.set_state(state);
    pin
}
