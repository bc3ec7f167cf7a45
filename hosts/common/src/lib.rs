//! What the hosts of typeshade share.
