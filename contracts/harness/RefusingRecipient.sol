// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @notice A contributor that refuses value until it is told to accept.
contract RefusingRecipient {
    bool private accepting;

    function accept() external {
        accepting = true;
    }

    receive() external payable {
        require(accepting, "refused");
    }
}
