//! Tests of best.
