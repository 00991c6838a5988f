//! Graph neural networks' baselines that need no training loop: logistic regression with propagation
//! before it or after it.

mod correct_and_smooth;
mod logistic;
mod sgc;

pub use correct_and_smooth::CorrectAndSmooth;
pub use sgc::Sgc;
