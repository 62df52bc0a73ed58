// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

/// @notice What the variant registries share: bookkeeping, and the reference's write functions, so
/// that one harness drives them all. Each variant brings its own events and getters.
abstract contract Variant {
    enum Stage { Unknown, Pending, Paid, Rejected }

    struct Offer {
        address sponsor;
        uint256 reward;
        uint256 targetCount;
        uint256 pendingCount;
        uint256 paidCount;
    }

    struct Entry {
        uint256 bountyId;
        bytes32 digest;
        string storageId;
        address contributor;
        Stage stage;
    }

    uint256 private immutable firstId;
    uint256 public issuedBounties;
    uint256 public issuedDatasets;
    mapping(uint256 => Offer) internal offers;
    mapping(uint256 => Entry) internal entries;
    mapping(bytes32 => bool) internal digests;
    mapping(bytes32 => bool) internal storageIds;

    error UnknownBounty();
    error DuplicateHash();
    error DuplicateArweaveTxId();
    error CapacityExhausted();
    error DatasetNotPending();
    error TransferFailed();

    constructor(uint256 first) {
        firstId = first;
    }

    function createBounty(uint256 reward, uint256 targetCount) external payable {
        uint256 id = firstId + issuedBounties++;
        offers[id] = Offer(msg.sender, reward, targetCount, 0, 0);
        created(id, offers[id]);
    }

    function submitDataset(uint256 bountyId, bytes32 dataSha256, string calldata arweaveTxId, address contributor) public {
        Offer storage offer = offers[bountyId];
        if (offer.sponsor == address(0)) revert UnknownBounty();
        if (digests[dataSha256]) revert DuplicateHash();
        if (storageIds[keccak256(bytes(arweaveTxId))]) revert DuplicateArweaveTxId();
        if (offer.pendingCount + offer.paidCount >= offer.targetCount) revert CapacityExhausted();
        digests[dataSha256] = true;
        storageIds[keccak256(bytes(arweaveTxId))] = true;
        offer.pendingCount++;
        uint256 id = firstId + issuedDatasets++;
        entries[id] = Entry(bountyId, dataSha256, arweaveTxId, contributor, Stage.Pending);
        submitted(id, entries[id]);
    }

    function validateAndDisburse(uint256 datasetId) external {
        Offer storage offer = close(datasetId, Stage.Paid);
        offer.paidCount++;
        address contributor = entries[datasetId].contributor;
        paid(datasetId, contributor, offer.reward);
        (bool accepted,) = contributor.call{value: offer.reward}("");
        if (!accepted) revert TransferFailed();
    }

    function rejectDataset(uint256 datasetId) external {
        close(datasetId, Stage.Rejected);
        rejected(datasetId);
    }

    function close(uint256 id, Stage outcome) private returns (Offer storage offer) {
        if (entries[id].stage != Stage.Pending) revert DatasetNotPending();
        entries[id].stage = outcome;
        offer = offers[entries[id].bountyId];
        offer.pendingCount--;
    }

    function created(uint256 id, Offer memory offer) internal virtual {}
    function submitted(uint256 id, Entry memory entry) internal virtual;
    function paid(uint256 id, address contributor, uint256 amount) internal virtual;
    function rejected(uint256 id) internal virtual {}
}

/// @notice The reference's names in another spelling, order, width and indexing, with extra fields,
/// an extra event, an indexed storage id and a record wrapped in a struct. It needs no mapping.
contract ReorderedRegistry is Variant(1) {
    struct Record {
        Stage status;
        string[] tags;
        address contributor;
        string arweave_tx_id;
        uint32 bounty_id;
        bytes32 data_sha256;
    }

    event BountyCreated(uint32 target_count, uint128 reward, address sponsor, uint32 indexed bounty_id);
    event DatasetSubmitted(
        address contributor,
        string indexed arweave_tx_id,
        string[] tags,
        bytes32 indexed data_sha256,
        uint32 bounty_id,
        uint64 dataset_id
    );
    event DatasetPaid(uint128 _amount, address indexed validator, address _contributor, uint64 _datasetID);
    event DatasetRejected(string reason, uint64 dataset_id);
    event FeeAccrued(uint256 fee);

    function datasetCount() external view returns (uint64) {
        return uint64(issuedDatasets);
    }

    function datasets(uint64 id) external view returns (Record memory) {
        Entry memory e = entries[id];
        return Record(e.stage, tags(), e.contributor, e.storageId, uint32(e.bountyId), e.digest);
    }

    function bounties(uint32 id) external view returns (Offer memory) {
        return offers[id];
    }

    function usedHashes(bytes32 digest) external view returns (bool) {
        return digests[digest];
    }

    function usedArweaveTxIds(string calldata id) external view returns (bool) {
        return storageIds[keccak256(bytes(id))];
    }

    function created(uint256 id, Offer memory o) internal override {
        emit BountyCreated(uint32(o.targetCount), uint128(o.reward), o.sponsor, uint32(id));
    }

    function submitted(uint256 id, Entry memory e) internal override {
        emit DatasetSubmitted(e.contributor, e.storageId, tags(), e.digest, uint32(e.bountyId), uint64(id));
    }

    function paid(uint256 id, address contributor, uint256 amount) internal override {
        emit FeeAccrued(0);
        emit DatasetPaid(uint128(amount), msg.sender, contributor, uint64(id));
    }

    function rejected(uint256 id) internal override {
        emit DatasetRejected("off topic", uint64(id));
    }

    function tags() private pure returns (string[] memory list) {
        list = new string[](2);
        list[0] = "open";
        list[1] = "a tag that is longer than one ABI word";
    }
}

/// @notice Other names for everything, unnamed outputs, structs in an event and a call, and another
/// order of statuses. Nothing fits until it is mapped.
contract RenamedRegistry is Variant(1) {
    enum Verdict { Absent, Open, Declined, Settled }

    struct Payload {
        string location;
        bytes32 payloadHash;
    }

    event CampaignOpened(uint256 indexed campaign, address funder, uint256 price, uint256 quota);
    event Registered(uint256 indexed entry, address indexed author, Payload payload, uint256 campaign);
    event Rewarded(address indexed author, uint256 indexed entry, uint256 indexed value);
    event Declined(uint256 entry);

    function register(address author, Payload calldata payload, uint64 campaign) external {
        submitDataset(campaign, payload.payloadHash, payload.location, author);
    }

    function total() external view returns (uint256) {
        return issuedDatasets;
    }

    function lookUp(uint256 id) external view returns (address, string memory, bytes32, uint256, Verdict) {
        Entry memory e = entries[id];
        Verdict[4] memory verdicts = [Verdict.Absent, Verdict.Open, Verdict.Settled, Verdict.Declined];
        return (e.contributor, e.storageId, e.digest, e.bountyId, verdicts[uint256(e.stage)]);
    }

    function campaigns(uint256 id) external view returns (address funder, uint256 price) {
        return (offers[id].sponsor, offers[id].reward);
    }

    function created(uint256 id, Offer memory o) internal override {
        emit CampaignOpened(id, o.sponsor, o.reward, o.targetCount);
    }

    function submitted(uint256 id, Entry memory e) internal override {
        emit Registered(id, e.contributor, Payload(e.storageId, e.digest), e.bountyId);
    }

    function paid(uint256 id, address contributor, uint256 amount) internal override {
        emit Rewarded(contributor, id, amount);
    }

    function rejected(uint256 id) internal override {
        emit Declined(id);
    }
}

/// @notice The least that can be indexed: two events with nothing indexed, and one getter. Ids
/// start at 0, and the enum has no None, so an unknown id reads as Pending.
contract MinimalRegistry is Variant(0) {
    enum Status { Pending, Paid, Rejected }

    event DatasetSubmitted(uint256 datasetId, uint256 bountyId, address contributor, bytes32 dataSha256, string arweaveTxId);
    event DatasetPaid(uint256 datasetId, uint256 amount, address contributor);

    function datasets(uint256 id)
        external
        view
        returns (uint256 bountyId, address contributor, bytes32 dataSha256, string memory arweaveTxId, Status status)
    {
        Entry memory e = entries[id];
        if (e.stage != Stage.Unknown) status = Status(uint8(e.stage) - 1);
        return (e.bountyId, e.contributor, e.digest, e.storageId, status);
    }

    function submitted(uint256 id, Entry memory e) internal override {
        emit DatasetSubmitted(id, e.bountyId, e.contributor, e.digest, e.storageId);
    }

    function paid(uint256 id, address contributor, uint256 amount) internal virtual override {
        emit DatasetPaid(id, amount, contributor);
    }
}
