//! Figures on whole real histories.
