// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @notice Gives the value that it is deployed with to a recipient, whose code does not run and cannot refuse.
contract ForcedValue {
    constructor(address payable recipient) payable {
        selfdestruct(recipient);
    }
}
