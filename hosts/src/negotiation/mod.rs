//! What a device has, what an app asks of it, and the deal between the two.

mod offer;
mod record;
mod request;
mod routes;

pub use offer::{Abilities, Adapter, Offer};
pub use record::{End, Record, Tier, TileFormat};
pub use request::Request;
pub use routes::{Refusal, Routes};
