//! Rules, dice and what is told of them.
