"""Our sources as the estimators of hmmlearn and scikit-learn, to check and time ours against."""

import numpy as np


def stock_hmm(source, iterations=1, implementation="log"):
    from hmmlearn.hmm import GaussianHMM

    stock = GaussianHMM(
        len(source),
        "full" if source.gaussians.full else "diag",
        n_iter=iterations,
        tol=-np.inf,
        init_params="",
        implementation=implementation,
    )
    stock.n_features = source.gaussians.means.shape[1]
    stock.startprob_, stock.transmat_ = source.shares.copy(), source.transitions.copy()
    stock.means_, stock.covars_ = source.gaussians.means.copy(), source.gaussians.covariances.copy()
    return stock


def stock_mixture(source, iterations=1):
    """To be fitted, for so many iterations from the source's parameters."""
    from sklearn.mixture import GaussianMixture

    full, covariances = source.gaussians.full, source.gaussians.covariances
    return GaussianMixture(
        len(source),
        covariance_type="full" if full else "diag",
        max_iter=iterations,
        tol=0,
        init_params="random_from_data",
        weights_init=source.shares,
        means_init=source.gaussians.means,
        precisions_init=np.linalg.inv(covariances) if full else 1 / covariances,
    )


def source_of(mixture):
    from lingoscope.methods.markov.acoustic_model import AcousticModel
    from lingoscope.methods.markov.gaussians import Gaussians

    return AcousticModel(Gaussians(mixture.means_, mixture.covariances_), mixture.weights_)
