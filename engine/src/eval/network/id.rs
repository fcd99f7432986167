//! Networks by the hash of their content. Records and messages hold only that id; whoever reads
//! one loads the network first, and the id then finds it.

use super::Network;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// Thirty-two hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NetworkId(pub String);

/// Every network that is in use. An id stands for one content, so sharing this changes no result.
static LOADED: Mutex<BTreeMap<NetworkId, Weak<Network>>> = Mutex::new(BTreeMap::new());

impl NetworkId {
    pub(super) fn of(content: &[u8]) -> NetworkId {
        NetworkId(format!("{:.32x}", Sha256::digest(content)))
    }

    pub fn loaded(&self) -> Option<Arc<Network>> {
        LOADED.lock().unwrap_or_else(PoisonError::into_inner).get(self)?.upgrade()
    }
}

impl std::fmt::Display for NetworkId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// The one copy of this network.
pub(super) fn share(network: Network) -> Arc<Network> {
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    loaded.retain(|_, known| known.strong_count() > 0);
    let known = loaded.get(&network.id).and_then(Weak::upgrade);
    let shared = known.unwrap_or_else(|| Arc::new(network));
    loaded.insert(shared.id.clone(), Arc::downgrade(&shared));
    shared
}

/// For serde's `with`: a network as its id.
pub mod by_id {
    use super::{Arc, Deserialize, Network, NetworkId, Serialize};
    use serde::{Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(network: &Option<Arc<Network>>, serializer: S) -> Result<S::Ok, S::Error> {
        network.as_ref().map(|network| &network.id).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Arc<Network>>, D::Error> {
        let id = NetworkId::deserialize(deserializer)?;
        id.loaded().map(Some).ok_or_else(|| Error::custom(format!("the network {id} is missing")))
    }
}
