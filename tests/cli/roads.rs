//! Tests of roads.
