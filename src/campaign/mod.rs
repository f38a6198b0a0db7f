//! Many battles: a folder of them, or a campaign in which losses carry over.
