package validators

import "github.com/ethereum/go-ethereum/common"

// genesisPower is what every validator began with.
const genesisPower = 2000

// genesisKeys are those in the registry's storage in Arc's genesis files, by chain ID and in the order of their ids.
var genesisKeys = map[uint64][]string{
	5042: {
		"12a68aa84643efd6fb79b4097ef9b5ae1bef849c9c75e8eba2b977e09d227c35",
		"ae89fa207bb808e8a34e05b5892a16625e8b66b92e597f8866aa586b487dfbfe",
		"d5c96c5d0daf70f25fb5bfc20c0747b2ce0408cc6e54b8494f3a62b61ffca7cd",
		"ed259c1abb397823afb31cb36089547367221242de3057df803a0b091e9a1c8d",
		"f43562191fe65ba250ac32d4602efb664586bf4e8150e4c80cf2dbf64650d2a9",
		"f927d6659307a219c3a59b51a31c29412b6d2b1c1717697a0ae0d5c9999ba740",
		"da4f31b2d26acac4143d67f6b0ebc5a7b9fa829e4b63970f28130bff361316c9",
		"7bd0ca04c9423d39c25ee7747d2a5977acf19ff9d7f835f8dc1a746c83e71070",
		"c3fbb251a140db946283233a3fe5762a05a8305e2a8eaefc41d5df2820e071fc",
		"deb9620fb017834b90e4b0cf66fdc7fd06b3edb68f0147938e59a9fa7db83380",
		"254192a339b277911fae7dac3a52ed4b0196bb90670fb3b893f521849086fc8d",
	},
	5042002: {
		"8396f9da70e4daf1af3bcba234d7247f34bceee859a83b09d9b22e938ce0eccb",
		"634059e702a3d9991215218098266f65cd363f82e4a8f82862bdcc36761116da",
		"c3dcde30cbe413e56c023514d2eef54db3ef7330542ae0adc3122696175d194e",
	},
}

// Genesis is the set with which Arc's mainnet or testnet began. It is nil for any other chain.
func Genesis(chainID uint64) *Set {
	keys, known := genesisKeys[chainID]
	if !known {
		return nil
	}
	set := &Set{ChainID: chainID}
	for i, key := range keys {
		validator := Validator{ID: uint64(i + 1), Key: Key(common.HexToHash(key)), Power: genesisPower, Active: true}
		set.Validators = append(set.Validators, validator)
	}
	return set
}
