// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Pausable} from "@openzeppelin/contracts/utils/Pausable.sol";

import {MinimalRegistry} from "./Variants.sol";

/// @notice A registry that pays nothing while it is paused. Its state shows no sign of that in any dataset.
contract PausableRegistry is MinimalRegistry, Pausable {
    function pause() external {
        _pause();
    }

    function unpause() external {
        _unpause();
    }

    function paid(uint256 id, address contributor, uint256 amount) internal override whenNotPaused {
        super.paid(id, contributor, amount);
    }
}
