//! Tests of accidents.
