"""The methods of the Builder, by subject. No part imports another."""
