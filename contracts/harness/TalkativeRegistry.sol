// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Registry} from "../Registry.sol";

/// @notice The reference registry, with events that bear on no settlement.
contract TalkativeRegistry is Registry {
    event Reviewed(uint256 indexed datasetId, string verdict, uint8[] scores);
    event Extended(uint256 bountyId, uint64 deadline);

    /// @notice These two let the harness tell the next ids, as the other foreign registries do.
    function issuedBounties() external view returns (uint256) {
        return bountyCount;
    }

    function issuedDatasets() external view returns (uint256) {
        return datasetCount;
    }

    function review(uint256 datasetId, string calldata verdict, uint8[] calldata scores) external {
        emit Reviewed(datasetId, verdict, scores);
    }

    /// @notice Puts a review into the block of a payment, whose receipts the indexer proves.
    function reviewAndPay(uint256 datasetId, string calldata verdict) external {
        emit Reviewed(datasetId, verdict, new uint8[](0));
        pay(datasetId);
    }

    function extend(uint256 bountyId, uint64 deadline) external {
        emit Extended(bountyId, deadline);
    }

    /// @notice Emits a log with no topic and no data, which no ABI can name.
    function emitNothing() external {
        assembly {
            log0(0, 0)
        }
    }
}
