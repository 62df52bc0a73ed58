// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @notice Never deployed. An eth_call that creates it returns the hashes of some recent blocks, on a chain with no Multicall3.
contract BlockHashes {
    /// @dev EIP-2935's contract, which remembers more blocks than the EVM does. Where it is absent, a call to it returns nothing.
    address private constant HISTORY = 0x0000F90827F1C53a10cb7A02335B175320002935;

    /// @notice Returns the number of heights, and then a hash for each, which is zero if the chain does not remember it.
    constructor(uint256[] memory heights) {
        for (uint256 i = 0; i < heights.length; i++) {
            heights[i] = uint256(hashAt(heights[i]));
        }
        assembly {
            return(heights, mul(add(mload(heights), 1), 32))
        }
    }

    function hashAt(uint256 height) private view returns (bytes32 hash) {
        hash = blockhash(height);
        if (hash != 0) return hash;
        assembly {
            mstore(0, height)
            let answered := staticcall(gas(), HISTORY, 0, 32, 0, 32)
            if and(answered, eq(returndatasize(), 32)) { hash := mload(0) }
        }
    }
}
