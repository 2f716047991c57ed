//! Lets a preview follow one outcome of chance for all those that [no rule tells apart](crate::query::Relevance).

mod cards;
mod rolls;
