// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {FaultyRegistry} from "./FaultyRegistry.sol";

/// @notice The faulty registry, whose rewards can change without an event.
contract RepricedRegistry is FaultyRegistry {
    function setReward(uint256 bountyId, uint256 reward) external {
        bounties[bountyId].reward = reward;
    }
}
