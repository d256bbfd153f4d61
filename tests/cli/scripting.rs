//! Tests of scripting.
